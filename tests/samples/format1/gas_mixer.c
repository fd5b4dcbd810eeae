// Keeps a tank filled with air mixed from oxygen, on the mixer's first input, and nitrogen, on its second.
// It measures what is in the tank and leans the mixer against any error, so it also repairs a bad mix.
#include <ic11/control.h>

Device mixer = device(d0, "StructureGasMixer");
Device oxygen = device(d1, "StructurePipeAnalysizer"); // The game spells it so.
Device nitrogen = device(d2, "StructurePipeAnalysizer");
Device tank = device(d3, "StructurePipeAnalysizer");

const num oxygen_share = 0.25;
const num correction = 8;      // How hard to lean against an error.
const num refill_below = 2000; // kPa
const num full = 3000;
const num least_supply = 100;

void main(void) {
    bool filling = false;
    while (true) {
        num share = oxygen_share + correction * (oxygen_share - tank.RatioOxygen);
        mixer.Setting = clamp(100 * share, 0, 100); // The percentage that comes from the first input.

        filling = hysteresis_below(filling, tank.Pressure, refill_below, full);
        bool supplied = min(oxygen.Pressure, nitrogen.Pressure) > least_supply;
        mixer.On = filling && supplied;
        yield();
    }
}
