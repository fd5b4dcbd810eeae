// Lines: 6
void main(void) {
    bool on = false;
    while (true) {
        num t = d0.Temperature;
        if (t < 290) on = true; else if (t > 296) on = false;
        d1.On = on;
        yield();
    }
}
