// Asks the base to save when the batteries are low, and then burns fuel while any room needs heat.
// Name its housing "Power".
#include "outpost.h"
#include <ic11/control.h>

Device generator = device(d0, "StructureSolidFuelGenerator");
Group batteries = all("StructureBattery");

void main(void) {
    bool is_low = false;
    while (true) {
        is_low = hysteresis_below(is_low, average(batteries.Ratio), 0.2, 0.5);
        status.is_saving = is_low;

        bool needs_heat = false;
        for (int i = 0; i < ROOM_COUNT; i++) needs_heat |= status.rooms[i].is_heating;
        generator.On = is_low && needs_heat;
        yield();
    }
}
