#pragma once
#include <stdbool.h>
#include "ic11.h"
#define JOIN(a, b) a##b
#define TEXT(name) #name
#define TWICE(x) ((x) + (x))
#define APPLY(f, ...) f(__VA_ARGS__)
#define SELF SELF
#define EMPTY
#define LONG_ONE(x) \
    TWICE(TWICE(x)) /* a comment */ \
    EMPTY
#ifndef LIMIT
#define LIMIT 0x10
#endif
#if defined(LIMIT) && LIMIT > 4 || !defined SELF
#define sensor JOIN(d, 0)
#elif (1 << 3) / 2 % 3 == 'a' ? -1 : ~0
#error the limit is too low
#else
#define sensor d1
#endif
#ifdef MISSING
#if 1 / 0
#endif
#endif
#undef EMPTY
#define EMPTY + 0
void main(void) {
    int SELF = __LINE__; // a comment
    sensor.Setting = APPLY(max, LONG_ONE(SELF), hash(TEXT(Hall) "way")) + 1'000 + 0b11 + 1.5e3f + '\n';
}
