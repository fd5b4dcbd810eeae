// Lines: 8
void main(void) {
    while (true) {
        yield();
        num t = d0.Temperature;
        d1.On = t >= 280 && t <= 300;
        num p = d0.Pressure;
        if (p < 50 || p > 120) d2.On = true;
    }
}
