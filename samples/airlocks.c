// Six airlocks on one chip, each a task. Compile it with --loader, and one more airlock costs no line.
// It uses no pins. Name each airlock's devices after it:
//
//   "North Inner", "North Outer"          glass doors
//   "North Vent In", "North Vent Out"     active vents, piped to the base and to the outside
//   "North Sensor"                        a gas sensor in the chamber
//   "North Button", "North Light"         buttons, and flashing lights

// One end of an airlock. A task keeps only a pointer to it, and does little in each turn, so six fit into a tick.
typedef struct {
    const char *vent, *door, *sensor, *button, *light;
    num full;   // The door may open above this pressure, in kPa.
    int across; // How many rows away the other end is.
} End;

#define SHARED(name) name " Sensor", name " Button", name " Light"
#define AIRLOCK(name) \
    {{name " Vent In", name " Inner", SHARED(name), 95, +1}, {name " Vent Out", name " Outer", SHARED(name), 2, -1}}

const End airlocks[][2] = {
    AIRLOCK("North"), AIRLOCK("South"), AIRLOCK("Garage"), AIRLOCK("Farm"), AIRLOCK("Lab"), AIRLOCK("Pad"),
};

#define DOOR(end) named("StructureGlassDoor", (end)->door)
#define VENT(end) named("StructureActiveVent", (end)->vent)
#define LIGHT(end) named("StructureFlashingLight", (end)->light)
#define PRESSURE(end) average(named("StructureGasSensor", (end)->sensor).Pressure)
#define PRESSED(end) (maximum(named("StructureLogicButton", (end)->button).Setting) > 0)

void airlock(const End *end) {
    while (true) {
        do yield(); while (!PRESSED(end));
        DOOR(end).Open = false;
        LIGHT(end).On = true;
        sleep(1.5);

        VENT(end).Mode = Vent.Inward;
        VENT(end).On = true;
        do yield(); while (!(PRESSURE(end) < 0.1));
        VENT(end).On = false;
        end += end->across;
        yield();

        VENT(end).Mode = Vent.Outward;
        VENT(end).On = true;
        int patience = 20; // The outside may be a vacuum.
        do yield(); while (!(PRESSURE(end) > end->full) && --patience);
        VENT(end).On = false;
        yield();

        DOOR(end).Open = true;
        LIGHT(end).On = false;
    }
}

void main(void) {
    for (int i = 0; i < countof(airlocks); i++) {
        const End *inner = &airlocks[i][0], *outer = &airlocks[i][1];
        DOOR(inner).Mode = 1; // Only logic opens it.
        DOOR(outer).Mode = 1;
        DOOR(outer).Open = false;
        DOOR(inner).Open = true;
        spawn(airlock, inner);
    }
}
