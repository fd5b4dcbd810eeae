// Lines: 12
void show_trend(num p, num t) {
    static num pressure = -1, temperature = 293;
    static bool primed;
    num rise = p - pressure, ratio = t / temperature;
    if (primed) d1.Setting = rise, d2.Setting = ratio;
    pressure = p, temperature = t, primed = true;
}

void main(void) {
    for (;;) {
        num p = d0.Pressure;
        show_trend(p, d0.Temperature);
        yield();
    }
}
