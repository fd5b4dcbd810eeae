/* ic11's builtins, for gcc. `translation.py` has already turned strings, enums and device members into numbers and
   calls, and `oracle.py` writes constants.h. Only small system headers are included, which keeps a compile short. */

#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "constants.h"

typedef long long Whole;
typedef double num;
typedef Whole Device, Name;
typedef struct { Whole prefab, label; } Group;
typedef struct { Whole kind, owner, name, index, logic, mode; } Place;

double world_read(Place place);
double world_combine(Place place, Whole mode);
double world_write(Place place, double value);
void world_spawn(void (*start)(void)), world_await_turn(void), world_yield(void), world_sleep(double seconds);
void world_keep_finite(void);
int world_step(void);
void world_require(_Bool holds);

double chip_min(double, double), chip_max(double, double), chip_mod(double, double), chip_sgn(double);
double chip_lerp(double, double, double), chip_exp(double), chip_pow(double, double), chip_atan2(double, double);
_Bool chip_approx(double, double, double);
Whole chip_bits(Whole, Whole, Whole), chip_with_bits(Whole, Whole, Whole, Whole);
double sqrt(double), log(double), sin(double), cos(double), tan(double), asin(double), acos(double), atan(double);
double floor(double), ceil(double), trunc(double), rint(double), fabs(double);
double fmod(double, double), fmin(double, double), fmax(double, double);
double hypot(double, double), log10(double), log2(double);
void *memset(void *, int, size_t), *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);

#ifndef RUNTIME
#define bool _Bool
#define true 1
#define false 0
#define constexpr static const
#define NAN __builtin_nan("")
#define INFINITY __builtin_inf()
#define M_PI pi
#define PACKED __attribute__((packed))
#define CELLS(...) ((Whole)(sizeof(__VA_ARGS__) / sizeof(Whole)))
#undef offsetof
#define offsetof(type, member) ((Whole)__builtin_offsetof(type, member) / 8)
#define countof(array) ((Whole)(sizeof(array) / sizeof *(array)))

/* Every way to repeat counts its steps, so that every run ends. */
#define while(...) while (world_step(), (__VA_ARGS__))
#define for(...) for (__VA_ARGS__) if (world_step()) {} else
#define goto if (world_step()) {} else goto
#define switch(...) switch (({ __auto_type key = +(__VA_ARGS__); _Generic(key, double: (Whole)key, default: key); }))

/* ic11 evaluates from left to right. A program that relies on it says so with this macro. */
#define IN_ORDER(a, operator, b) ({ __auto_type left = (a); __auto_type right = (b); left operator right; })

#define d0 0LL
#define d1 1LL
#define d2 2LL
#define d3 3LL
#define d4 4LL
#define d5 5LL
#define db HOUSING_CODE
#define pin(number) ((Device)(number))
#define by_id(id) (FIRST_ID_CODE + (Whole)(id))
#define network(owner, connection) ((owner) + ((connection) + 1) * CONNECTION_STEP)
#define device(owner, prefab) (owner)
#define all(prefab) ((Group){prefab, NO_NAME})
#define named(prefab, label) ((Group){prefab, label})
#define hash(text) (text)
#define str(text) (text)

static inline Place device_place(Device owner, _Bool is_slot, Whole index, Whole logic) {
    return (Place){is_slot ? SLOT : PROPERTY, owner, NO_NAME, index, logic};
}
static inline Place group_place(Group owner, _Bool is_slot, Whole index, Whole logic) {
    return (Place){is_slot ? BATCH_SLOT : BATCH, owner.prefab, owner.label, index, logic};
}
#define PLACE(owner, ...) \
    ({ __auto_type subject = (owner); _Generic(subject, Group: group_place, default: device_place)(subject, __VA_ARGS__); })
#define AT(kind, owner, ...) ((Place){kind, owner, NO_NAME, __VA_ARGS__})
#define UPDATE(where, operator, value) \
    ({ Place place = where; world_write(place, world_read(place) operator (value)); })

#define load(owner, logic) world_read(PLACE(owner, 0, 0, logic))
#define store(owner, logic, value) world_write(PLACE(owner, 0, 0, logic), value)
#define load_slot(owner, index, logic) world_read(PLACE(owner, 1, index, logic))
#define store_slot(owner, index, logic, value) world_write(PLACE(owner, 1, index, logic), value)
#define load_batch(prefab, logic, mode) world_combine(PLACE(all(prefab), 0, 0, logic), mode)
#define store_batch(prefab, logic, value) store(all(prefab), logic, value)
#define load_named(prefab, label, logic, mode) world_combine(PLACE(named(prefab, label), 0, 0, logic), mode)
#define store_named(prefab, label, logic, value) store(named(prefab, label), logic, value)
#define average(place) world_combine(place, AVERAGE)
#define sum(place) world_combine(place, SUM)
#define minimum(place) world_combine(place, MINIMUM)
#define maximum(place) world_combine(place, MAXIMUM)
#define count(place) world_combine(place, COUNT)
#define connected(owner) (world_read(AT(CONNECTED, owner)) == 1)
#define can_load(owner, logic) (world_read(AT(CAN_LOAD, owner, 0, logic)) == 1)
#define can_store(owner, logic) (world_read(AT(CAN_STORE, owner, 0, logic)) == 1)
#define load_reagent(owner, mode, reagent) world_read(AT(REAGENT, owner, reagent, 0, mode))
#define reagent_item(owner, reagent) world_read(AT(REAGENT_ITEM, owner, reagent))
#define rand() world_read(AT(RAND, 0))
#define clear(owner) world_write(AT(CLEAR, owner), 0)
#define yield() world_yield()
#define sleep(seconds) world_sleep(seconds)
#define assume(holds) world_require(holds)
#define assert(holds) world_require(holds)
#define printf(...) ((void)0)

/* These are `int` where all arguments are. Each argument is spelt once, or nested calls would grow exponentially. */
#define LIKE(number) __typeof__(_Generic(number, double: 0.0, default: 0LL))
#define EXTREME(function, a, b) \
    ({ __auto_type left = +(a); __auto_type right = +(b); (LIKE(left + right))function(left, right); })
#define abs(a) ({ __auto_type operand = +(a); (LIKE(operand))fabs(operand); })
#define min(a, b) EXTREME(chip_min, a, b)
#define max(a, b) EXTREME(chip_max, a, b)
#define clamp(a, low, high) min(max(a, low), high)
#define round(a) rint(a)
#define mod(a, b) chip_mod(a, b)
#define sgn(a) chip_sgn(a)
#define lerp(a, b, ratio) chip_lerp(a, b, ratio)
#define exp(a) chip_exp(a)
#define pow(a, b) chip_pow(a, b)
#define atan2(a, b) chip_atan2(a, b)
#define approx(a, b, tolerance) chip_approx(a, b, tolerance)
#define isnan(a) (__builtin_isnan((double)(a)) != 0)
#define isinf(a) (__builtin_isinf((double)(a)) != 0)
#define isfinite(a) (__builtin_isfinite((double)(a)) != 0)
#define xor(a, b) ((Whole)(a) ^ (Whole)(b))
#define nor(a, b) (~((Whole)(a) | (Whole)(b)))
#define bits(...) chip_bits(__VA_ARGS__)
#define with_bits(...) chip_with_bits(__VA_ARGS__)
#endif
