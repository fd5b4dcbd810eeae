// Makes alloys in an advanced furnace that is piped from a tank of gas at about 1400 K, and to a waste tank.
// Choose the alloy on the dial and drop in the ores. The chip brings the furnace to the alloy's pressure and
// temperature, and ejects the ingot once it is the right one. Check the table against the Stationpedia.

Device furnace = device(d0, "StructureAdvancedFurnace");
Device dial = device(d1, "StructureLogicDial");

typedef struct {
    int ingot;
    num least_pressure, most_pressure; // kPa
    num least_temperature;             // kelvin
} Alloy;

// In the order of the dial, from 0. The figures lie a little inside each recipe's limits.
const Alloy alloys[] = {
    {hash("ItemSteelIngot"), 1500, 5000, 950},
    {hash("ItemElectrumIngot"), 1000, 2200, 650},
    {hash("ItemInvarIngot"), 18400, 19600, 1250},
    {hash("ItemConstantanIngot"), 21000, 25000, 1050},
};

const num pump_rate = 10; // litres

void main(void) {
    furnace.On = true;
    dial.Mode = countof(alloys) - 1; // The highest number that the dial goes to.
    while (true) {
        yield();
        const Alloy *alloy = &alloys[clamp((int)dial.Setting, 0, countof(alloys) - 1)];
        bool done = furnace.RecipeHash == alloy->ingot;
        bool smelting = furnace.Reagents > 0 && !done;
        num pressure = furnace.Pressure;
        bool needs_gas = pressure < alloy->least_pressure || furnace.Temperature < alloy->least_temperature;
        bool too_full = pressure > alloy->most_pressure;

        // A furnace that is full but too cold lets old gas out, which makes room for more hot gas.
        furnace.SettingInput = smelting && needs_gas && !too_full ? pump_rate : 0;
        furnace.SettingOutput = smelting && too_full ? pump_rate : 0;
        furnace.Open = done;
    }
}
