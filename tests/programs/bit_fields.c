// Bit-fields: reading, writing, promotion and initialisers.
#include <stdint.h>

typedef enum { IDLE, FILL, DRAIN, FAULT } State;
typedef enum { DOWN = -1, STILL, UP } Trend;
typedef struct {
    unsigned small : 3;
    int delta : 5;
    bool on : 1;
    unsigned : 2;
    State state : 2;
    Trend trend : 2;
    int whole;
    uint32_t word : 32;
    int32_t hash : 32;
    int64_t wide : 53;
} Status;

Status global = {7, -16, 2, FAULT, DOWN, 9, 4000000000u, -5, -4503599627370496};
Status table[3] = {[1].delta = -1, [1].small = 2, [2] = {.on = true, .small = {5}}};
int inputs[] = {13, -3, 1};
int calls;

int next(void) { return ++calls; }
Status with_delta(Status status, int delta) {
    status.delta = delta;
    return status;
}

int main(void) {
    int big = inputs[0], minus = inputs[1], one = inputs[2];
    assert(global.small == 7 && global.delta == -16 && global.on == 1 && global.state == FAULT && global.trend == DOWN);
    assert(global.whole == 9 && global.word == 4000000000u && global.hash == -5 && global.wide == -4503599627370496);
    assert(table[one].delta == -1 && table[one].small == 2 && table[2].small == 5 && table[2].on && !table[0].delta);

    Status s;
    assert((s.small = big) == 5 && (s.delta = big + 4) == -15 && (s.on = big - 1) == 1 && (s.word = minus) == 4294967293);
    assert(s.small == 5 && s.delta == -15 && s.small - 6 < 0 && s.small > minus && s.word + 3 == 0 && ~s.small == -6);
    assert((s.small += 4) == 1 && s.small-- == 1 && s.small-- == 0 && s.small == 7 && ++s.small == 0 && s.delta == -15);
    assert((s.delta >>= 1) == -8 && (s.delta *= 1.7) == -13 && (s.word >>= 28) == 15 && (s.small |= minus) == 5);
    s.hash = 2993751687u, s.wide = minus, s.on = 0.5, s.state = DRAIN;
    assert(s.hash == -1301215609 && s.wide * 2 == -6 && s.on && (s.on ^= 1) == 0 && s.word == 15);
    switch (s.state) {
        case DRAIN: break;
        default: assert(0);
    }

    Status local = {big, minus, .whole = big, .trend = -one, .small = 1}, *pointer = &local;
    assert(local.small == 1 && local.delta == -3 && !local.on && local.trend == DOWN && local.whole == 13 && !local.word);
    pointer->delta = pointer->small = 6;
    assert(local.delta == 6 && with_delta(local, minus).delta == -3 && with_delta(local, minus).small == 6);
    assert(((Status){.delta = minus, .on = big}).delta == -3);
    table[next()].small += 3;
    assert(calls == 1 && table[1].small == 5 && table[1].delta == -1);
    return 0;
}
