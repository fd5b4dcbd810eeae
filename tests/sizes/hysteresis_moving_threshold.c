void main(void) {
    bool on = false;
    while (true) {
        num t = d0.Temperature;
        on = t < (on ? 296 : 290);
        d1.On = on;
        yield();
    }
}
