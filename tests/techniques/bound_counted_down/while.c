// Lines: 11
void main(void) {
    while (true) {
        int ticks = 2 * (int)d0.Setting, done = 0;
        while (ticks > done) {
            done++;
            d1.Setting = d2.Pressure;
            yield();
        }
        d1.On = 0;
        yield();
    }
}
