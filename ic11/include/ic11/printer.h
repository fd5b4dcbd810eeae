// Instruction words for the memory of a printer, such as the autolathe:
//     printer.memory[0] = printer_execute_recipe(hash("ItemIronFrames"), 5);
// They are macros, so that they can initialise a global table. An instruction without operands needs none: its word
// is its code, such as PrinterInstruction.WaitUntilNextValid or PrinterInstruction.EjectAllReagents.
//
// Only cells 0 to 53 run, round and round, while the printer is on and idle. It reports in the others: 54 to 62 list
// the reagents that it lacks, and 63 holds its pointer.
// Bits 0-7 of a word hold the operation. A constant that is too wide for its bits draws a warning. Other values are not
// checked.
#pragma once
#include <ic11.h>
#include <ic11/field.h>

// Bits 8-15 hold the quantity, so at most 255, and bits 16-47 the hash of the prefab. The quantity counts down in the
// cell, and a finished recipe is erased. One that lacks reagents is skipped and kept, unless it follows
// WaitUntilNextValid or printer_jump_if_next_invalid.
#define printer_execute_recipe(prefab, quantity) \
    (PrinterInstruction.ExecuteRecipe + __ic11_field(quantity, 8, 8, "quantity") \
     + __ic11_field(prefab, 16, 32, "prefab"))

// Bits 8-23 hold an address in the printer's memory. One above 53 counts as 53.
#define printer_jump(address) (PrinterInstruction.JumpToAddress + __ic11_field(address, 8, 16, "address"))
#define printer_jump_if_next_invalid(address) \
    (PrinterInstruction.JumpIfNextInvalid + __ic11_field(address, 8, 16, "address"))

// Bits 8-39 hold the hash of a reagent, such as hash("Iron"). It is erased once none of that is left.
#define printer_eject_reagent(reagent) (PrinterInstruction.EjectReagent + __ic11_field(reagent, 8, 32, "reagent"))

// Bits 8-15 hold what Lock is set to. It is erased once it has run.
#define printer_set_lock(is_locked) (PrinterInstruction.DeviceSetLock + __ic11_field((is_locked) != 0, 8, 8, "flag"))

// The PrinterInstruction of a word that was read back.
#define printer_operation(word) __ic11_unsigned_at(word, 0, 8)

// The cell that the printer has come to.
#define printer_pointer(printer) __ic11_unsigned_at((printer).memory[63], 8, 16)

// A recipe that waits lists what it lacks in words 0 to 8 of these, as MissingRecipeReagent. The unused ones are 0.
#define printer_shortage(printer, index) ((printer).memory[54 + (index)])

// Of such a word: the amount in bits 8-15, rounded up and at most 255, and the reagent's hash in bits 16-47.
#define printer_missing_quantity(word) __ic11_unsigned_at(word, 8, 8)
#define printer_missing_reagent(word) __ic11_hash_at(word, 16)
