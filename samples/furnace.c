// Makes alloys in an advanced furnace that is piped from a tank of fuel, two parts of methane to one of oxygen, and to
// a waste tank. Choose the alloy on the dial and drop in the ores. The chip lights the furnace, brings it to the
// alloy's pressure and temperature, and ejects the ingot once it is the right one.

Device furnace = device(d0, "StructureAdvancedFurnace");
Device dial = device(d1, "StructureLogicDial");

typedef struct {
    int ingot;
    num least_pressure, most_pressure; // kPa
    num least_temperature;             // kelvin
} Alloy;

// In the order of the dial, from 0. The figures lie a little inside each recipe's limits. Fuel burns too hot for an
// alloy with a highest temperature, such as invar; smelter.c makes those.
const Alloy alloys[] = {
    {hash("ItemSteelIngot"), 1500, 5000, 950},
    {hash("ItemElectrumIngot"), 1000, 2200, 650},
    {hash("ItemConstantanIngot"), 21000, 25000, 1050},
};

const num pump_rate = 10; // litres
const num unburnt = 0.05; // More methane than this share is still burning, so wait for its heat.

void main(void) {
    furnace.On = true;
    dial.Mode = countof(alloys) - 1; // The highest number that the dial goes to.
    while (true) {
        const Alloy *alloy = &alloys[clamp((int)dial.Setting, 0, countof(alloys) - 1)];
        bool done = furnace.RecipeHash == alloy->ingot;
        // Ore waits in the first slot, and counts as reagents only once the furnace is hot enough to melt it.
        bool smelting = (furnace.slot[0].Occupied || furnace.Reagents > 0) && !done;
        num pressure = furnace.Pressure;
        bool needs_gas = pressure < alloy->least_pressure || furnace.Temperature < alloy->least_temperature;
        bool too_full = pressure > alloy->most_pressure;
        bool has_fuel = furnace.RatioMethane > unburnt;

        // A furnace that is full but too cold lets old gas out, which makes room for more fuel.
        furnace.SettingInput = smelting && needs_gas && !too_full && !has_fuel ? pump_rate : 0;
        furnace.SettingOutput = smelting && too_full ? pump_rate : 0;
        furnace.Activate = smelting;
        furnace.Open = done;
        yield();
    }
}
