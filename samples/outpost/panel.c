// Sets the target from a dial, shows the coldest room, and lights a lamp while the base saves power.
// d0 is the power chip's housing.
#include "outpost.h"
#include <ic11/units.h>

Device dial = device(d1, "StructureLogicDial");
Device display = device(d2, "StructureConsoleLED5");
Device lamp = device(d3, "StructureWallLight");

void main(void) {
    display.On = true;
    while (true) {
        controls.target = from_celsius(dial.Setting);

        num coldest = status.rooms[0].temperature;
        for (int i = 1; i < ROOM_COUNT; i++) coldest = min(coldest, status.rooms[i].temperature);
        display.Setting = to_celsius(coldest);
        lamp.On = status.is_saving;
        yield();
    }
}
