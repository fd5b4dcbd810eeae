// Runs a greenhouse: temperature, carbon dioxide, a day and a night for the plants, and a lamp for a ripe crop.
// It uses no pins. Name the devices "Greenhouse" with the labeller, as many of each as you like.
#include <ic11/control.h>
#include <ic11/units.h>

#define ROOM "Greenhouse"
Group sensors = named("StructureGasSensor", ROOM);
Group heaters = named("StructureWallHeater", ROOM);
Group coolers = named("StructureWallCooler", ROOM);
Group carbon_dioxide_valves = named("StructureDigitalValve", ROOM);
Group grow_lights = named("StructureGrowLight", ROOM);
Group trays = named("StructureHydroponicsTrayData", ROOM);
Group harvest_lamps = named("StructureDiode", ROOM);

const int ticks_a_minute = 120;
const int light_ticks = 12 * ticks_a_minute; // The Stationpedia says how much light and dark each plant wants.
const int dark_ticks = 6 * ticks_a_minute;

bool heating, cooling, feeding;

// Without a sensor the averages are NaN, which switches everything off.
void tend_air(void) {
    num temperature = average(sensors.Temperature);
    heating = hysteresis_below(heating, temperature, from_celsius(22), from_celsius(25));
    cooling = hysteresis_above(cooling, temperature, from_celsius(27), from_celsius(30));
    feeding = hysteresis_below(feeding, average(sensors.RatioCarbonDioxide), 0.02, 0.05);

    heaters.On = heating;
    coolers.On = cooling;
    carbon_dioxide_valves.On = feeding && average(sensors.Pressure) < 120;
}

void main(void) {
    for (int time = 0;; time = (time + 1) % (light_ticks + dark_ticks)) {
        tend_air();
        grow_lights.On = time < light_ticks;
        harvest_lamps.On = maximum(trays.slot[0].Mature) > 0;
        yield();
    }
}
