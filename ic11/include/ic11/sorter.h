// Instruction words for the memory of a logic sorter: sorter.memory[0] = sorter_prefab_equals(hash("ItemIronOre"));
// They are macros, so that they can initialise a global table.
//
// The sorter tests each item against its 32 cells in order, and passes over those that hold 0. A match leaves by
// Export 2 (slot 2), and everything else by Export. With no instruction nothing matches, whatever the Mode.
// Bits 0-7 of a word hold the operation. A constant that is too wide for its bits draws a warning. Other values are not
// checked.
#pragma once
#include <ic11.h>
#include <ic11/field.h>

// The sorter's Mode: how many of its instructions an item has to match.
enum { SORTER_MATCH_ALL, SORTER_MATCH_ANY, SORTER_MATCH_NONE };

// Bits 8-39 hold the hash of a prefab.
#define sorter_prefab_equals(prefab) (SorterInstruction.FilterPrefabHashEquals + __ic11_field(prefab, 8, 32, "prefab"))
#define sorter_prefab_differs(prefab) \
    (SorterInstruction.FilterPrefabHashNotEquals + __ic11_field(prefab, 8, 32, "prefab"))

// Bits 8-15 hold a ConditionOperation, and bits 16-31 a SortingClass, a SlotClass or a quantity.
// With ConditionOperation.Greater, the item's value must be above the operand.
#define sorter_compare_sorting_class(condition, sorting_class) \
    (SorterInstruction.FilterSortingClassCompare + __ic11_field(condition, 8, 8, "condition") \
     + __ic11_field(sorting_class, 16, 16, "class"))
#define sorter_compare_slot_class(condition, slot_class) \
    (SorterInstruction.FilterSlotTypeCompare + __ic11_field(condition, 8, 8, "condition") \
     + __ic11_field(slot_class, 16, 16, "class"))
#define sorter_compare_quantity(condition, quantity) \
    (SorterInstruction.FilterQuantityCompare + __ic11_field(condition, 8, 8, "condition") \
     + __ic11_field(quantity, 16, 16, "quantity"))

// Bits 8-39 hold how many times the next instruction may match. The count goes down in the cell.
#define sorter_limit_next(times) (SorterInstruction.LimitNextExecutionByCount + __ic11_field(times, 8, 32, "count"))
