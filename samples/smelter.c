// Makes any of 17 ingots in an advanced furnace that is fed by a hot and a cold pump. Compile it with --loader: beside
// its table of recipes there is room only for slower code. Choose the ingot on the dial, or write its hash to the
// memory, and open the lever. Two displays, named "Furnace T" and "Furnace P", turn green inside the recipe's limits.
// Check the table against the Stationpedia.

Device furnace = device(d0, "StructureAdvancedFurnace");
Device dial = device(d1, "StructureLogicDial");
Device hot_pump = device(d2, "StructureVolumePump");
Device cold_pump = device(d3, "StructureVolumePump");
Device request = device(d4, "StructureLogicMemory");
Device lever = device(d5, "StructureLogicSwitch");
Group temperature_display = named("StructureConsoleLED5", "Furnace T");
Group pressure_display = named("StructureConsoleLED5", "Furnace P");

typedef struct {
    num least, most;
} Window;

typedef struct {
    int ingot;
    Window temperature; // kelvin
    Window pressure;    // kPa
} Recipe;

// In the order of the dial, from 0.
const Recipe recipes[] = {
    {hash("ItemIronIngot"), {800, 100000}, {100, 100000}},
    {hash("ItemCopperIngot"), {600, 100000}, {100, 100000}},
    {hash("ItemGoldIngot"), {600, 100000}, {100, 100000}},
    {hash("ItemSilverIngot"), {600, 100000}, {100, 100000}},
    {hash("ItemLeadIngot"), {400, 100000}, {100, 100000}},
    {hash("ItemNickelIngot"), {800, 100000}, {100, 100000}},
    {hash("ItemSiliconIngot"), {900, 100000}, {100, 100000}},
    {hash("ItemSteelIngot"), {900, 100000}, {1000, 100000}},
    {hash("ItemElectrumIngot"), {600, 100000}, {800, 2400}},
    {hash("ItemInvarIngot"), {1200, 1500}, {18000, 20000}},
    {hash("ItemConstantanIngot"), {1000, 10000}, {20000, 100000}},
    {hash("ItemSolderIngot"), {350, 550}, {1000, 100000}},
    {hash("ItemAstroloyIngot"), {1000, 100000}, {30000, 40000}},
    {hash("ItemHastelloyIngot"), {950, 1000}, {25000, 30000}},
    {hash("ItemInconelIngot"), {600, 100000}, {23500, 24000}},
    {hash("ItemWaspaloyIngot"), {400, 800}, {50000, 100000}},
    {hash("ItemStelliteIngot"), {1800, 100000}, {10000, 20000}},
};

const num safe_pressure = 55000; // kPa

const Recipe *choose(void) {
    num wanted = request.Setting;
    for (int i = 0; i < countof(recipes); i++)
        if (recipes[i].ingot == wanted) return &recipes[i];
    return &recipes[(int)clamp(dial.Setting, 0, countof(recipes) - 1)];
}

void show(Group display, num value, Window window) {
    display.Setting = value;
    display.Color = value < window.least ? Color.Blue : value > window.most ? Color.Red : Color.Green;
}

// A little above the window's lower end, or its middle if it is narrow.
num aim(Window window, num margin) { return min(window.least + margin, (window.least + window.most) / 2); }

void main(void) {
    dial.Mode = countof(recipes) - 1;
    furnace.On = temperature_display.On = pressure_display.On = true;
    while (true) {
        yield();
        const Recipe *recipe = choose();
        num temperature = furnace.Temperature, pressure = furnace.Pressure;
        show(temperature_display, temperature, recipe->temperature);
        show(pressure_display, pressure, recipe->pressure);
        if (!lever.Open) {
            hot_pump.On = false;
            cold_pump.On = false;
            furnace.SettingInput = 0;
            furnace.SettingOutput = 0;
            continue;
        }
        num lack = aim(recipe->temperature, 50) - temperature;
        bool is_cold = temperature < recipe->temperature.least, is_hot = temperature > recipe->temperature.most;
        bool needs_gas = is_cold || is_hot || pressure < recipe->pressure.least;
        hot_pump.On = needs_gas && lack > 0;
        cold_pump.On = needs_gas && lack <= 0;
        hot_pump.Setting = clamp(lack / 20, 1, 10);
        cold_pump.Setting = clamp(-lack / 20, 1, 10);
        furnace.SettingInput = needs_gas ? 100 : 0;
        num excess = pressure - aim(recipe->pressure, 500);
        furnace.SettingOutput = pressure > min(recipe->pressure.most, safe_pressure) ? clamp(excess / 100, 1, 100) : 0;

        bool is_done = furnace.RecipeHash == recipe->ingot;
        if (furnace.Reagents > 0 && !is_done) furnace.Activate = true;
        furnace.Open = is_done;
    }
}
