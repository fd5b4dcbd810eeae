// Keeps a room near 20 °C with a wall heater.

Device sensor = device(d0, "StructureGasSensor");
Device heater = device(d1, "StructureWallHeater");

const num target = 293.15; // kelvin
const num margin = 2;      // Between the two limits the heater stays as it is, so it does not chatter.

void main(void) {
    while (true) {
        num temperature = sensor.Temperature;
        if (temperature < target - margin) heater.On = true;
        if (temperature > target + margin) heater.On = false;
        yield();
    }
}
