// Lines: 8
void main(void) {
    while (true) {
        yield();
        num error = d0.Pressure - d1.Pressure;
        d2.Setting = error * error;
        d3.Setting = -error;
    }
}
