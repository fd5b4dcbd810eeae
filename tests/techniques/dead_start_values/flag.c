// Lines: 12
void main(void) {
    bool primed = false;
    num pressure = 0, temperature = 0;
    while (true) {
        num p = d0.Pressure, t = d0.Temperature;
        if (primed) {
            d1.Setting = p - pressure;
            d2.Setting = t / temperature;
        }
        pressure = p;
        temperature = t;
        primed = true;
        yield();
    }
}
