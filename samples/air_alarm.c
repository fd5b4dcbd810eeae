// Watches the air of a room. While all is well a display shows the temperature in °C. Otherwise it names the first
// problem in red, and a siren sounds until the air is good again or you press the button.
#include <ic11/control.h>
#include <ic11/units.h>

Device sensor = device(d0, "StructureGasSensor");
Device display = device(d1, "StructureConsoleLED5");
Device siren = device(d2, "StructureKlaxon");
Device button = device(d3, "StructureLogicButton");

// A word for the display, or 0 if the air is good.
int find_problem(void) {
    num pressure = sensor.Pressure;
    num temperature = sensor.Temperature;
    if (pressure < 50) return str("LEAK");
    if (pressure > 150) return str("PRESS");
    if (pressure * sensor.RatioOxygen < 18) return str("O2");
    if (pressure * sensor.RatioPollutant > 0.5) return str("TOXIC");
    if (temperature < from_celsius(5)) return str("COLD");
    if (temperature > from_celsius(40)) return str("HOT");
    return 0;
}

void show(int mode, num value, int color) {
    display.Mode = mode;
    display.Setting = value;
    display.Color = color;
}

void main(void) {
    bool was_pressed = false;
    int silenced = 0; // The problem that you know about. Another one sounds the siren again.
    display.On = true;
    siren.Mode = Sound.Danger;
    while (true) {
        int problem = find_problem();
        if (problem) show(DisplayMode.String, problem, Color.Red);
        else show(DisplayMode.Default, to_celsius(sensor.Temperature), Color.Green);

        // Only a new press counts, so a stuck button cannot silence the alarm for good.
        if (rising_edge(&was_pressed, button.Activate) || !problem) silenced = problem;
        siren.On = problem != silenced;
        yield();
    }
}
