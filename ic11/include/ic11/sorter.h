// Instruction words for the memory of a logic sorter: sorter.memory[0] = sorter_prefab_equals(hash("ItemIronOre"));
// They are macros, so that they can initialise a global table.
//
// NOT TRIED IN THE GAME. The operation codes come from the game's tables, but the layouts do not: compare them with
// the sorter's page in the Stationpedia. Bits 0-7 hold the operation. An operand too wide for its bits is not checked.
#pragma once
#include <ic11.h>

// The sorter's Mode: how many of its instructions an item has to match.
enum { SORTER_MATCH_ALL, SORTER_MATCH_ANY, SORTER_MATCH_NONE };

// Bits 8-39 hold the hash of a prefab.
#define sorter_prefab_equals(prefab) (SorterInstruction.FilterPrefabHashEquals + 0x100 * (long long)(prefab))
#define sorter_prefab_differs(prefab) (SorterInstruction.FilterPrefabHashNotEquals + 0x100 * (long long)(prefab))

// Bits 8-15 hold a ConditionOperation, and bits 16-31 a SortingClass, a SlotClass or a quantity.
#define sorter_compare_sorting_class(condition, sorting_class) \
    (SorterInstruction.FilterSortingClassCompare + 0x100 * (condition) + 0x10000 * (long long)(sorting_class))
#define sorter_compare_slot_class(condition, slot_class) \
    (SorterInstruction.FilterSlotTypeCompare + 0x100 * (condition) + 0x10000 * (long long)(slot_class))
#define sorter_compare_quantity(condition, quantity) \
    (SorterInstruction.FilterQuantityCompare + 0x100 * (condition) + 0x10000 * (long long)(quantity))

// Bits 8-39 hold how many times the next instruction may match.
#define sorter_limit_next(times) (SorterInstruction.LimitNextExecutionByCount + 0x100 * (long long)(times))
