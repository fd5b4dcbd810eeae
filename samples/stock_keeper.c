// Keeps a vending machine stocked from an autolathe whose output is chuted into it. It counts each product, orders
// one more of any that is short, and lights a lamp while an order has failed, as it does without ingots.
#include <ic11/printer.h>

Device printer = device(d0, "StructureAutolathe");
Device shelf = device(d1, "StructureVendingMachine");
Device lamp = device(d2, "StructureDiode");

const struct {
    int prefab;
    int wanted;
} products[] = {
    {hash("ItemIronFrames"), 10},
    {hash("ItemIronSheets"), 20},
    {hash("ItemCableCoil"), 30},
};

const int first_slot = 2; // Slots 0 and 1 are the machine's import and export.
const int last_slot = 101;
const int patience = 30;     // Seconds to wait for the printer,
const int delivery_time = 5; // and for the chute, so that the next count includes the new item.

num in_stock(int prefab) {
    num total = 0;
    for (int i = first_slot; i <= last_slot; i++) {
        if (shelf.slot[i].OccupantHash == prefab) total += shelf.slot[i].Quantity;
    }
    return total;
}

// Returns whether it came out in time.
bool print_one(int prefab) {
    num exported = printer.ExportCount;
    printer.memory[0] = printer_execute_recipe(prefab, 1);
    for (int waited = 0; waited < patience && printer.ExportCount == exported; waited++) sleep(1);
    clear(printer);
    printer.Activate = false; // Cleared in mid-print, it would repeat the recipe until its ingots are gone.
    sleep(delivery_time);
    return printer.ExportCount != exported;
}

void main(void) {
    printer.On = true;
    while (true) {
        bool failed = false;
        for (int i = 0; i < countof(products); i++) {
            int prefab = products[i].prefab;
            if (in_stock(prefab) < products[i].wanted && !print_one(prefab)) failed = true;
        }
        lamp.On = failed;
        yield();
    }
}
