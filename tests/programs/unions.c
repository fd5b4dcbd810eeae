// Unions: variants, other views of an integer, and initialisers.
#include <stdint.h>

typedef union {
    uint64_t word;
    struct {
        uint64_t operation : 8, quantity : 8;
        int64_t prefab : 32;
    };
} Instruction;

typedef struct {
    enum { COUNT, LEVEL, PAIR, LINK } kind;
    union {
        int count;
        double level;
        struct { int low, high; } pair;
        const int *link;
    };
    int after;
} Variant;

typedef union {
    uint32_t plain[2];
    int32_t with_sign[2];
    uint8_t low;
    unsigned nibble : 4;
} Views;

int inputs[] = {-1301215609, 1};
Instruction fixed = {.operation = 2, .quantity = 5, .prefab = -1301215609};
Variant variants[] = {{COUNT, {3}, 7}, {LEVEL, .level = 2.5, 8}, {PAIR, .pair = {4, 5}}, {LINK, .link = &inputs[1]}, COUNT, 6, 9};

double value_of(const Variant *variant) {
    switch (variant->kind) {
        case COUNT: return variant->count;
        case LEVEL: return variant->level;
        case PAIR: return variant->pair.high - variant->pair.low;
        default: return *variant->link;
    }
}

int main(void) {
    int prefab = inputs[0], one = inputs[1];
    Instruction made = {0}, copy;
    made.operation = 2, made.quantity = 4, made.prefab = prefab, made.quantity++;
    assert(made.word == 2 + (5 << 8) + (2993751687ull << 16) && made.word == fixed.word);
    copy.word = made.word + 256;
    assert(copy.operation == 2 && copy.quantity == 6 && copy.prefab == prefab);
    copy = made;
    assert(copy.quantity == 5);

    double total = 0;
    for (int i = 0; i < 5; i++) total += value_of(&variants[i]) + variants[i].after;
    assert(total == 37.5);

    Views views = {{prefab, -one}};
    assert(views.plain[0] == 2993751687 && views.with_sign[0] == prefab && views.with_sign[one] == -1);
    assert(views.low == 0x87 && views.nibble == 7 && views.with_sign[one]++ == -1 && views.plain[1] == 0);
    views.with_sign[one] = -2, views.nibble = 0;
    assert((views.plain[one] >>= 1) == 2147483647 && views.with_sign[0] == prefab - 7);

    Instruction replaced = {.word = 0xFFFF, .quantity = one};
    Variant shortened = {.pair = {1, 2}, .count = 3, .pair.low = 4};
    assert(replaced.word == 256 && shortened.pair.low == 4 && shortened.pair.high == 0);
    return 0;
}
