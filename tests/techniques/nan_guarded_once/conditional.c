// Lines: 10
void main(void) {
    while (true) {
        num least = d0.Setting, a = d1.Pressure, b = d2.Pressure;
        a = a < least ? least : a;
        b = b < least ? least : b;
        d3.Setting = a;
        d4.Setting = b;
        yield();
    }
}
