// For furnace.toml: the gas in a furnace that is fed at 1400 K and slowly cools.

#define furnace d0

void main(void) {
    while (true) {
        num kept = furnace.Pressure * (1 - 0.004 * furnace.On * furnace.SettingOutput);
        num added = 30 * furnace.On * furnace.SettingInput;
        furnace.Temperature = (kept * (furnace.Temperature - 0.5) + added * 1400) / (kept + added);
        furnace.Pressure = kept + added;
        yield();
    }
}
