// Looks after the batteries. When they run low it starts the generator, and if they still fall it switches off a
// transformer until they recover: put what you can do without behind it. A display shows the charge in colour.
#include <ic11/control.h>

Device generator = device(d0, "StructureSolidFuelGenerator");
Device display = device(d1, "StructureConsoleLED5");
Device luxuries = device(d2, "StructureTransformer");
Group batteries = all("StructureBattery");
Group large_batteries = all("StructureBatteryLarge");

// By energy, since an average of ratios would count a small battery as much as a large one.
num charge_ratio(void) {
    num charge = sum(batteries.Charge) + sum(large_batteries.Charge);
    num capacity = sum(batteries.Maximum) + sum(large_batteries.Maximum);
    return charge / capacity;
}

void main(void) {
    bool generating = false;
    bool saving = false;
    display.On = true;
    display.Mode = DisplayMode.Percent;
    while (true) {
        num charge = charge_ratio();
        generating = hysteresis_below(generating, charge, 0.3, 0.8);
        saving = hysteresis_below(saving, charge, 0.1, 0.4);

        generator.On = generating;
        luxuries.On = !saving;
        display.Setting = charge;
        display.Color = saving ? Color.Red : generating ? Color.Yellow : Color.Green;
        yield();
    }
}
