void main(void) {
    bool on = false;
    while (true) {
        num t = d0.Temperature;
        on = t < 290 || (on && t <= 296);
        d1.On = on;
        yield();
    }
}
