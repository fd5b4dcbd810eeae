// Unsigned arithmetic wraps at 32 bits, whether it is folded or run.
#include <stdint.h>

#define BOTH(expression, expected) \
    do { \
        { const unsigned big = 4000000000u, few = 5; const int minus = -7; \
          static const long long folded = (expression); assert(folded == (expected)); } \
        assert((expression) == (expected)); \
    } while (0)

unsigned inputs[] = {4000000000u, 5};
int signed_inputs[] = {-7};

uint32_t fnv(const uint8_t *bytes, size_t count) {
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < count; i++) hash = (hash ^ bytes[i]) * 16777619u;
    return hash;
}

uint32_t product(uint32_t a, uint32_t b) { return a * b; }

int main(void) {
    unsigned big = inputs[0], few = inputs[1];
    int minus = signed_inputs[0];
    BOTH(big + big, 3705032704);
    BOTH(few - big, 294967301);
    BOTH(-few, 4294967291);
    BOTH(~few, 4294967290);
    BOTH(big * big, 1983905792);
    BOTH(3999999999u * big, 2278873088);
    BOTH(big / minus, 0);
    BOTH(minus / few, 858993457);
    BOTH(minus % few, 4);
    BOTH(big << 3, 1935228928);
    BOTH((big + 1) << 31, 2147483648);
    BOTH((big + 1) << 21, 2097152);
    BOTH(big >> 30, 3);
    BOTH(minus >> few, -1);
    BOTH(minus ^ few, 4294967292);
    BOTH(minus < few, 0);
    BOTH((long)minus < few, 1);
    BOTH(minus * 1L + few, -2);
    BOTH(few ? minus : few, 4294967289);
    BOTH(big * 2.0, 8e9);
    assert(-1 > 1u && 0xFFFFFFFF + 1u == 0 && 4294967295 + 1u == 4294967296 && 1ul << 40 == 1099511627776);
    assert(fnv((uint8_t[]){'a', 'b', 'c'}, 3) == 0x1A47E90B && product(-1, -1) == 1 && product(65537, 65535) == -1);

    uint32_t state = 1;
    for (int i = 0; i < 4; i++) state = state * 1103515245 + 12345;
    assert(state == 3295386429);
    state ^= state << 13, state ^= state >> 17, state <<= few, state *= state, state -= big;
    assert(state == 1689730048);

    unsigned high = big, rest = big;
    assert((high >>= 4) == 250000000 && (rest %= 7) == 3 && (high = big, high /= 3) == 1333333333);

    enum Flag { TOP = 0x80000000u } flag = big & TOP;
    assert(flag == TOP && flag == (big & TOP));

    int rounds = 0, difference = few - 7;
    for (size_t i = 3; i-- > 0;) rounds++;
    for (unsigned i = 2; i < 10; i--) rounds++;
    minus += few;
    assert(rounds == 6 && difference == -2 && minus == -2);
    switch (few - 6) {
        case -1: return 0;
    }
    assert(0);
}
