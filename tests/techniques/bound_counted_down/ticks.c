// Lines: 11
void main(void) {
    while (true) {
        int seconds = d0.Setting;
        for (int i = 0; i < seconds * 2; i++) {
            d1.Setting = d2.Pressure;
            yield();
        }
        d1.On = 0;
        yield();
    }
}
