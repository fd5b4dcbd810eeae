// Lines: 8
void main(void) {
    for (;;) {
        yield();
        num error = d0.Pressure - d1.Pressure;
        d2.Setting = error < 0 ? -error : error;
        d3.Setting = 0 - error;
    }
}
