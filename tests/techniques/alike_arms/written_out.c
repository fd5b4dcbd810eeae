// Lines: 11
void main(void) {
    while (true) {
        yield();
        if (d3.Open) {
            d0.On = 1;
            do yield();
            while (d2.Pressure > 10);
            d0.On = 0;
            d0.Lock = 1;
        } else {
            d1.On = 1;
            do yield();
            while (d2.Pressure > 80);
            d1.On = 0;
            d1.Lock = 1;
        }
    }
}
