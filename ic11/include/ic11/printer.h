// Instruction words for the memory of a printer, such as the autolathe:
//     printer.memory[0] = printer_execute_recipe(hash("ItemIronFrames"), 5);
// They are macros, so that they can initialise a global table. An instruction without operands needs none: its word
// is its code, such as PrinterInstruction.WaitUntilNextValid or PrinterInstruction.EjectAllReagents.
//
// NOT TRIED IN THE GAME. The operation codes come from the game's tables, but the layouts do not: compare them with
// the printer's page in the Stationpedia. Bits 0-7 hold the operation.
// A constant that is too wide for its bits draws a warning. Other values are not checked.
#pragma once
#include <ic11.h>
#include <ic11/field.h>

// Bits 8-15 hold the quantity, so at most 255, and bits 16-47 the hash of the prefab.
#define printer_execute_recipe(prefab, quantity) \
    (PrinterInstruction.ExecuteRecipe + __ic11_field(quantity, 8, 8, "quantity") \
     + __ic11_field(prefab, 16, 32, "prefab"))

// Bits 8-23 hold an address in the printer's memory.
#define printer_jump(address) (PrinterInstruction.JumpToAddress + __ic11_field(address, 8, 16, "address"))
#define printer_jump_if_next_invalid(address) \
    (PrinterInstruction.JumpIfNextInvalid + __ic11_field(address, 8, 16, "address"))

// Bits 8-39 hold the hash of a reagent, such as hash("Iron").
#define printer_eject_reagent(reagent) (PrinterInstruction.EjectReagent + __ic11_field(reagent, 8, 32, "reagent"))
