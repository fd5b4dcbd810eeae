// An airlock between a base and a vacuum. A press of the button takes you to the other side.

Device inner_door = device(d0, "StructureAirlock");
Device outer_door = device(d1, "StructureAirlock");
Device vent = device(d2, "StructureActiveVent");
Device sensor = device(d3, "StructureGasSensor");
Device button = device(d4, "StructureLogicButton");

const num empty = 0.1; // kPa
const num full = 100;

void wait_for_button(void) {
    while (!button.Activate) yield();
}

void start_cycle(Device door, int direction) {
    door.Open = false;
    sleep(1); // Let the door shut before any air moves.
    vent.Mode = direction;
    vent.On = true;
    yield(); // A switch moves only after the tick. Until then the game would skip a write of false.
}

void finish_cycle(Device door) {
    vent.On = false;
    door.Open = true;
    yield();
}

void main(void) {
    while (true) {
        start_cycle(outer_door, Vent.Outward);
        while (sensor.Pressure < full) yield();
        finish_cycle(inner_door);
        wait_for_button();

        start_cycle(inner_door, Vent.Inward);
        while (sensor.Pressure > empty) yield();
        finish_cycle(outer_door);
        wait_for_button();
    }
}
