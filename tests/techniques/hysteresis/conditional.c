// Lines: 6
void main(void) {
    bool on = false;
    while (true) {
        num t = d0.Temperature;
        on = t < 290 ? true : t > 296 ? false : on;
        d1.On = on;
        yield();
    }
}
