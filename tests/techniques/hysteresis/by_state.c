// Lines: 6
void main(void) {
    bool on = false;
    while (true) {
        num t = d0.Temperature;
        if (on) {
            if (t > 296) on = false;
        } else if (t < 290) {
            on = true;
        }
        d1.On = on;
        yield();
    }
}
