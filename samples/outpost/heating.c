// Heats each room to the panel's target, or only against frost while the base saves power.
// Give each room's gas sensor and wall heater the name of the room. It needs no pin.
#include "outpost.h"
#include <ic11/units.h>

const char *const names[ROOM_COUNT] = {"Hall", "Lab"};
const num frost_guard = from_celsius(5);

void main(void) {
    while (true) {
        num target = status.is_saving ? frost_guard : controls.target;
        for (int i = 0; i < ROOM_COUNT; i++) {
            Room room = {average(named("StructureGasSensor", names[i]).Temperature)};
            room.is_heating = room.temperature < target;
            named("StructureWallHeater", names[i]).On = room.is_heating;
            status.rooms[i] = room;
        }
        yield();
    }
}
