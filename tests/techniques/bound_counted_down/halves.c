// Lines: 11
void watch(int seconds) {
    for (num elapsed = 0; elapsed < seconds; elapsed += 0.5) {
        d1.Setting = d2.Pressure;
        yield();
    }
}

void main(void) {
    for (;;) {
        watch(d0.Setting);
        d1.On = 0;
        yield();
    }
}
