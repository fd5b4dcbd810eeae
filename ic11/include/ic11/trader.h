// Words for the 32 cells of a medium satellite dish, "StructureSatelliteDish". The other dishes have no memory.
// A program stores requests, and in each tick the dish answers them for its strongest contact, in the cells they name:
//     dish.memory[0] = trader_write_selling(8, 10);
//     yield();
//     if (trader_operation(dish.memory[8]) == TraderInstruction.TraderSellThingData) ...
// It first erases its TraderBuyThingData and TraderSellThingData words. Older answers of other kinds stay.
//
// Bits 0-7 of a word hold the operation. A constant that is too wide for its bits draws a warning. Other values are not
// checked.
#pragma once
#include <ic11.h>
#include <ic11/field.h>

// Asks for three words, from `cell` on: StrongestContactIdHash, StrongestContactMetaData, StrongestContactSignalData.
#define trader_write_contact(cell) (TraderInstruction.WriteTraderData + __ic11_field(cell, 8, 8, "address"))

// Ask for what the trader buys or sells: a word for each item or gas, and for each kind of item inside an item. The
// list ends after `count` of them, or at the end of the memory.
#define trader_write_buying(cell, count) \
    (TraderInstruction.WriteTraderBuyData + __ic11_field(cell, 8, 8, "address") + __ic11_field(count, 16, 8, "count"))
#define trader_write_selling(cell, count) \
    (TraderInstruction.WriteTraderSellData + __ic11_field(cell, 8, 8, "address") + __ic11_field(count, 16, 8, "count"))

// Filters for the next request of a list. An item must pass them all. Start them at cell 1: none is read in cell 0.
#define trader_prefab_equals(prefab) (TraderInstruction.FilterPrefabHashEquals + __ic11_field(prefab, 8, 32, "prefab"))
#define trader_prefab_differs(prefab) \
    (TraderInstruction.FilterPrefabHashNotEquals + __ic11_field(prefab, 8, 32, "prefab"))

// With ConditionOperation.Greater, the item's value must be above the operand. The quantity that is compared is that of
// the item's prefab, not how many are traded.
#define trader_compare_sorting_class(condition, sorting_class) \
    (TraderInstruction.FilterSortingClassCompare + __ic11_field(condition, 8, 8, "condition") \
     + __ic11_field(sorting_class, 16, 16, "class"))
#define trader_compare_quantity(condition, quantity) \
    (TraderInstruction.FilterQuantityCompare + __ic11_field(condition, 8, 8, "condition") \
     + __ic11_field(quantity, 16, 16, "quantity"))

// `gases` are GasType values joined with |. A gas that fails is left out of its answer, but the answer is still given.
#define trader_gas_among(gases) (TraderInstruction.FilterGasContains + __ic11_field(gases, 8, 32, "gas mask"))
#define trader_gas_not_among(gases) (TraderInstruction.FilterGasNotContains + __ic11_field(gases, 8, 32, "gas mask"))

// The TraderInstruction of an answer, which says which of the macros below apply.
#define trader_operation(word) __ic11_unsigned_at(word, 0, 8)

// StrongestContactIdHash. It is 0 without a contact.
#define trader_id(word) __ic11_hash_at(word, 8)

// StrongestContactMetaData.
#define trader_shuttle_type(word) __ic11_unsigned_at(word, 8, 8)
#define trader_contact_slot(word) __ic11_unsigned_at(word, 16, 8)
#define trader_is_contacted(word) __ic11_unsigned_at(word, 24, 8)

// StrongestContactSignalData.
#define trader_watts_to_resolve(word) __ic11_unsigned_at(word, 8, 16)
#define trader_lifetime(word) __ic11_unsigned_at(word, 24, 16)

// The words of a list. Each has a quantity, modulo 256. One for an item has its prefab, and one for gas its GasTypes.
#define trader_quantity(word) __ic11_unsigned_at(word, 8, 8)
#define trader_prefab(word) __ic11_hash_at(word, 16)
#define trader_gases(word) __ic11_unsigned_at(word, 16, 32)
