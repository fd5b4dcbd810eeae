// Goes into the chip slot of a filtration unit with carbon dioxide filters. The unit then works only while there is
// something to filter and room for it. A light, if you set one on d0, warns when the filters are nearly spent.
#include <ic11/control.h>

Device unit = device(db, "StructureFiltration");
Device warning_light = device(d0, "StructureFlashingLight");

const num start_above = 0.01; // The share of carbon dioxide in the input.
const num stop_at = 0.001;
const num pressure_limit = 40000; // kPa, in either output pipe.
const num nearly_spent = 10;

void main(void) {
    bool dirty = false;
    while (true) {
        dirty = hysteresis_above(dirty, unit.RatioCarbonDioxideInput, stop_at, start_above);
        bool has_room = max(unit.PressureOutput, unit.PressureOutput2) < pressure_limit;
        num filter_left = unit.slot[0].Quantity + unit.slot[1].Quantity; // An empty slot reads 0.

        // Mode and not On, because switching the unit off would stop this chip too.
        unit.Mode = dirty && has_room && filter_left > 0 ? FiltrationMode.Active : FiltrationMode.Idle;
        if (connected(warning_light)) warning_light.On = filter_left < nearly_spent;
        yield();
    }
}
