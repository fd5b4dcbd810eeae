// The low bits of a 64-bit product are exact, although the chip cannot hold all of it.
#include <stdint.h>

uint32_t inputs[] = {0xDEADBEEF, 60};
int signed_inputs[] = {-2000000001};

uint32_t folded = 4000000001ul * 4000000003ul;

int main(void) {
    uint32_t x = inputs[0], count = inputs[1];
    int key = signed_inputs[0];
    assert(folded == 804036611);

    uint32_t knuth = key * 2654435761, golden = key * 0x9E3779B9;
    assert(knuth == 3603509839 && golden == 488411719);
    assert((uint32_t)((uint64_t)x * 0x9E3779B9) == 2452025783);
    assert((int16_t)(1 - ~(x * 2654435761ul)) == -1471);
    assert((uint32_t)(long long)(x * 2654435761ul) == 2629368383);
    assert((uint32_t)(((uint64_t)x << 30) + x) == 0x9EADBEEF && (uint32_t)((uint64_t)x << count | 1) == 1);
    assert((uint32_t)(x * 2654435761ul << 1) == 963769470);

    unsigned long seed = x;
    seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF;
    assert(seed == 469847548);
    x *= 2654435761ul;
    assert(x == 2629368383);

    // Here the high bits count.
    assert((uint32_t)(seed * 1000 >> 20) == seed * 1000 / 1048576 && (seed * 1000 & 0xFF00000000) != 0);
    assert((uint32_t)(uint8_t)(x * 2654435761ul) < 256);
    return 0;
}
