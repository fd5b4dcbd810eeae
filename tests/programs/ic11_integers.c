// Where the integer types differ from those of a PC, and a program's own versions of the standard names.
#define INT_MAX 99
#include <limits.h>

int early(void) { return late(300); }
typedef int size_t;
typedef int uint8_t;
uint8_t late(uint8_t value) { return value; }

long long inputs[] = {2993751687, -1};

num main(void) {
    size_t own = inputs[1];
    assert(own < 0 && early() == 300 && INT_MAX == 99 && UINT_MAX == 4294967295);
    int plain = inputs[0];
    char tiny = plain;
    long *pointer = &plain;
    uint64_t wide = own;
    assert(tiny == 2993751687 && *pointer << 8 == 766400431872 && wide + 2 == 1);
    assert(0xFFFFFFFF + 1 == 4294967296 && 0xFFFFFFFF != own && -0x80000000 < 0);
    assert(sizeof(unsigned) - 2 < 0 && countof(inputs) > own);

    unsigned few = 5, name = hash("ItemIronIngot");
    assert(name == hash("ItemIronIngot") && name == plain && (int32_t)name == -1301215609);
    assert(clamp(own, 0, few) == 0 && min(few, own) == -1 && max(few, 2) - 6 > 0 && abs(few - 7) == 2);
    assert(bits(name, 0, 32) == plain && (with_bits(0, name, 8, 32) | few) == 766400431877);
    return 0;
}
