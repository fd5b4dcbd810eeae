/* gcc's side of a comparison: the base of `world.py`, and the chip's arithmetic where it is not C's.

   `run SEED` runs each linked program in that world. It prints a line for each read and effect, and one that says why
   the run ended. Numbers that may be fractions are printed as their bits. */

#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RUNTIME
#include "runtime.h"

typedef struct { int size; double values[32]; } Pool;
#include "pools.h"

enum { MOST_EFFECTS = 60, MOST_EFFECTS_WITH_TASKS = 150, MOST_STEPS = 1500, MOST_CALLS = 24, DEPTH_OF_MAIN = 2 };

extern void (*const programs[])(void);

static unsigned long long seed;
static int current, effects, pauses, steps, is_finite;
static _Thread_local int calls;
static double memory[RESERVED_CELLS];

static void stop_if_overflowed(void);

#include "scheduler.c"

static void stop(const char *reason) {
    printf("stop %d %s %d\n", steps, reason, task_count);
    abandon();
}

/* The language takes finite sums and products to be finite. */
static void stop_if_overflowed(void) {
    if (fetestexcept(FE_OVERFLOW)) stop("overflow");
}

static unsigned long long noise(int moment, Place place) {
    Whole parts[] = {moment, place.kind, place.owner, place.name, place.index, place.logic, place.mode};
    unsigned long long mixed = seed;
    for (int i = 0; i < 7; i++) mixed = ((mixed ^ mixed >> 29) + parts[i] + 1) * 0x9E3779B97F4A7C15ULL;
    return mixed >> 33;
}

static void print(const char *event, Place place, double value) {
    Whole pattern;
    memcpy(&pattern, &value, sizeof pattern);
    printf("%s %lld %lld %lld %lld %lld %lld %lld\n", event, place.kind, place.owner, place.name, place.index,
           place.logic, place.mode, pattern);
}

static const Pool *pool_of(Place place) {
    switch (place.kind) {
    case MEMORY: return &wild_pool;
    case REAGENT: return &positive_pool;
    case REAGENT_ITEM: return &hash_pool;
    case RAND: return &fraction_pool;
    case SLOT: case BATCH_SLOT: return slot_property_pool(place.logic);
    case PROPERTY: case BATCH:
        if (place.logic == FINITE_IF_DECLARED &&
            (place.kind == BATCH || place.owner == DECLARED_PIN || place.owner == LOOSE_PIN))
            return &signed_pool;
        return property_pool(place.logic);
    default: return &flag_pool;
    }
}

static int is_loose(Place place) {
    return place.kind != BATCH && place.kind != BATCH_SLOT && (place.owner == LOOSE_PIN || place.owner == LOOSE_ID_CODE);
}

static int is_test(Place place) { return place.kind == CONNECTED || place.kind == CAN_LOAD || place.kind == CAN_STORE; }

/* Whether a loose device is there in this tick, and has the property. Property 0 asks only the first. */
static int offers(Whole owner, Whole logic) {
    return noise(pauses, (Place){CONNECTED, owner, NO_NAME}) % 3 &&
           (owner != LOOSE_ID_CODE || noise(pauses, (Place){CONNECTED, owner, NO_NAME, 0, logic}) % 3);
}

static int faults(Place place) {
    if (is_loose(place) && !offers(place.owner, place.kind == PROPERTY ? place.logic : 0)) return !is_test(place);
    if (place.kind != SLOT && place.kind != MEMORY) return 0;
    return place.index < 0 || place.index >= (place.kind == SLOT ? SLOT_COUNT : CELL_COUNT);
}

/* Refuses an operand that means nothing, and gives the cell if the place is in db.memory. */
static double *locate(Place place) {
    int is_batch = place.kind == BATCH || place.kind == BATCH_SLOT;
    Whole code = place.owner % CONNECTION_STEP;
    world_require(is_batch || (code >= 0 && code < 6) || code == HOUSING_CODE || code > FIRST_ID_CODE);
    world_require(place.logic < 1024 && place.logic >= (place.kind <= BATCH_SLOT) && place.mode >= 0 && place.mode <= COUNT);
    if (place.kind != MEMORY || place.owner != HOUSING_CODE) return NULL;
    world_require(place.index >= 0 && place.index < RESERVED_CELLS);
    return &memory[place.index];
}

void world_keep_finite(void) { is_finite = 1; }

static double tamed(double value) { return is_finite && !isfinite(value) ? IN_PLACE_OF_NAN : value; }

double world_read(Place place) {
    double *cell = locate(place);
    if (cell) return *cell;
    print("read", place, 0);
    if (faults(place)) stop("fault");  /* The chip need not fault too: it may drop a read that it does not use. */
    if (is_loose(place) && is_test(place)) return offers(place.owner, place.logic);
    const Pool *pool = pool_of(place);
    return tamed(pool->values[noise(effects, place) % pool->size]);
}

double world_combine(Place place, Whole mode) {
    place.mode = mode;
    double value = world_read(place);
    unsigned long long draw = noise(effects, place) >> 12;
    if (draw % 4 == 0) return is_finite ? 0 : mode == AVERAGE ? NAN : mode == MAXIMUM ? -INFINITY : 0;
    double size = 1 + draw / 4 % 3;
    return mode == AVERAGE ? value / size : mode == SUM ? value * size : mode == COUNT ? size : value;
}

double world_write(Place place, double value) {
    stop_if_overflowed();
    double *cell = locate(place);
    if (cell) *cell = value;
    if (place.kind == CLEAR && place.owner == HOUSING_CODE) memset(memory, 0, sizeof memory);
    print("effect", place, value);
    if (faults(place)) stop("fault");
    pauses += place.kind == YIELD || place.kind == SLEEP;
    int most = task_count ? MOST_EFFECTS_WITH_TASKS : MOST_EFFECTS;
    if (++effects == most || place.kind == END || (place.kind == SLEEP && !(value < 1e6))) stop("done");
    return value;
}

int world_step(void) {
    if (++steps > MOST_STEPS) stop("steps");
    return 0;
}

void world_require(_Bool holds) {
    if (!holds) stop("undefined");
}

/* gcc's -finstrument-functions calls these. A recursion that is too deep may fault the chip. */
void __cyg_profile_func_enter(void *function, void *site) {
    world_step();
    if (++calls > MOST_CALLS) stop("depth");
}
void __cyg_profile_func_exit(void *function, void *site) {
    if (running == &main_task && calls == DEPTH_OF_MAIN) outlive_main();
    calls--;
}

double chip_min(double a, double b) { return isnan(a) || isnan(b) ? NAN : fmin(a, b); }
double chip_max(double a, double b) { return isnan(a) || isnan(b) ? NAN : fmax(a, b); }
double chip_sgn(double a) { return (a > 0) - (a < 0); }
double chip_lerp(double a, double b, double ratio) { return a + (b - a) * chip_min(chip_max(ratio, 0), 1); }

double chip_mod(double a, double b) {
    double rest = fmod(a, b);
    return rest < 0 ? rest + b : rest;
}

/* Unlike a sum or a product, a power may overflow. */
static double excuse_overflow(int had_overflowed, double result) {
    if (!had_overflowed) feclearexcept(FE_OVERFLOW);
    return result;
}

double chip_exp(double a) {
    int had_overflowed = fetestexcept(FE_OVERFLOW);
    return excuse_overflow(had_overflowed, exp(a));
}

double chip_pow(double a, double b) {
    if (a == 0 && b < 0) stop("zero");  /* The result may depend on the sign of the zero. */
    int had_overflowed = fetestexcept(FE_OVERFLOW);
    return excuse_overflow(had_overflowed, pow(a, b));
}

double chip_atan2(double y, double x) {
    if (y == 0 && x <= 0) stop("zero");
    return atan2(y, x);
}

_Bool chip_approx(double a, double b, double tolerance) {
    return fabs(a - b) <= chip_max(tolerance * chip_max(fabs(a), fabs(b)), 1.1210387714598537e-44);
}

static Whole field_mask(Whole offset, Whole length) {
    world_require(offset >= 0 && length > 0 && offset + length <= 53);
    return ((1LL << length) - 1) << offset;
}

Whole chip_bits(Whole word, Whole offset, Whole length) { return (word & field_mask(offset, length)) >> offset; }

Whole chip_with_bits(Whole word, Whole field, Whole offset, Whole length) {
    Whole mask = field_mask(offset, length);
    return ((word & ~mask) | ((unsigned long long)field << offset & mask)) & field_mask(0, 53);
}

int main(int count, char **arguments) {
    seed = strtoull(arguments[1], NULL, 10);
    for (current = 0; programs[current]; current++) {
        effects = pauses = steps = calls = is_finite = 0;
        feclearexcept(FE_ALL_EXCEPT);
        for (int cell = 0; cell < RESERVED_CELLS; cell++)
            memory[cell] = noise(0, (Place){MEMORY, HOUSING_CODE, NO_NAME, cell}) % 64 / 4.0 - 5.25;
        if (setjmp(main_task.abandoned) == 0) {
            programs[current]();
            world_write((Place){END, 0, NO_NAME}, 0);
        }
        discard_tasks();
    }
    return 0;
}
