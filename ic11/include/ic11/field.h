// An operand of an instruction word, moved to its bits. This is for <ic11/printer.h> and <ic11/sorter.h>.
// ic11 has it built in, and warns of a constant that is too wide. Editors and other compilers get this macro.
#pragma once

#ifndef __IC11__
#define __ic11_field(value, offset, width, name) ((long long)(value) * (1LL << (offset)))
#endif
