// Lines: 8
void main(void) {
    for (;;) {
        yield();
        num t = d0.Temperature;
        d1.On = 300 < t ? false : 280 <= t;
        num p = d0.Pressure;
        if (50 <= p) {
            if (120 >= p) continue;
        }
        d2.On = true;
    }
}
