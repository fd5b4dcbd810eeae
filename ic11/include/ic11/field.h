// The fields of the words in a device's memory. This is for the headers of printers, sorters, traders and rockets.
#pragma once

// An operand, moved to its bits. ic11 has it built in, and warns of a constant that is too wide. Editors and other
// compilers get this macro.
#ifndef __IC11__
#define __ic11_field(value, offset, width, name) ((long long)(value) * (1LL << (offset)))
#endif

#define __ic11_unsigned_at(word, offset, width) ((long long)(word) >> (offset) & ((1LL << (width)) - 1))

// Signed, as hash() gives it, whatever the bits above it hold.
#define __ic11_hash_at(word, offset) ((__ic11_unsigned_at(word, offset, 32) ^ 0x80000000LL) - 0x80000000LL)
