// The 8, 16 and 32-bit types: promotion, conversion, and the limits in the standard headers.
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stdint.h>

#if UINT32_MAX != 0xFFFFFFFF || INT16_MIN != -32768 || UINT8_MAX != UCHAR_MAX || UINT_MAX < 0 || CHAR_BIT != 8
#error the limits work in conditions
#endif

long long inputs[] = {2993751687, 300, -1, 128};
int8_t folded[] = {(int8_t)200, (int8_t)128, (int8_t)-129};

uint8_t next(uint8_t value) { return value + 1; }

int main(void) {
    long long field = inputs[0];
    int wide = inputs[1], minus = inputs[2], edge = inputs[3];
    assert((int32_t)field == -1301215609 && (int8_t)wide == 44 && (int8_t)edge == -128 && (uint16_t)minus == 65535);
    assert((int32_t)(edge * 16777216LL) == INT32_MIN && (int16_t)(uint16_t)minus == -1 && (uint32_t)(int8_t)minus == UINT32_MAX);
    assert(folded[0] == -56 && folded[1] == -128 && folded[2] == 127);
    assert((uint8_t)(wide * 0.25) == 75 && (int8_t)(minus * 2.5) == -2 && (uint32_t)(field + 0.5) == field);

    uint8_t byte = 200, other = minus;
    assert(byte + other == 455 && byte - other == -55 && ~byte == -201 && -byte == -200 && byte << 4 == 3200);
    assert(byte > minus && other != minus && next(other) == 0 && (byte += 100) == 44);
    assert(other++ == 255 && other == 0 && --other == 255 && (other /= -1) == 1 && (other -= 0.5) == 0);
    int8_t small = 127;
    unsigned short half = 1;
    assert(++small == -128 && (small >>= 1) == -64 && (half <<= 16) == 0 && (half |= minus) == USHRT_MAX);

    int32_t prefab = field;
    uint32_t same = prefab;
    assert(prefab == 0xB2710687 && same == prefab && same == field && (int)same == prefab && (char)same == -121);
    switch (prefab) {
        case 0xB2710687: break;
        default: assert(0);
    }
    int32_t *pointer = &wide;
    uint64_t word = (uint64_t)same << 8 | 1;
    assert(*pointer == 300 && word >> 8 == same && INT64_C(1) << 40 > UINT32_C(1) << 31 && UINT32_C(0) - 1 > 0);
    assert(INT_MAX == 2147483647 && INT_MIN + 1u == 0x80000001 && LLONG_MAX > field && SCHAR_MIN == -128);
    assert(1 + DBL_EPSILON > 1 && FLT_EPSILON == 0x1p-23 && FLT_MAX > 3.4e38 && DBL_MAX > 1e308 && DBL_MIN > 0);
    assert(_Generic(byte + byte, int: 1, unsigned: 2) == 1 && _Generic(same + 1, int: 1, unsigned: 2) == 2);
    return 0;
}
