// Lines: 16
num volume(Device tank) { return tank.TotalMoles * tank.Temperature * 8.3 / tank.Pressure; }

void main(void) {
    while (true) {
        num a = volume(d0), b = volume(d1), c = volume(d2), d = volume(d3);
        d4.Setting = a / c;
        d5.Setting = max(b, d) - a;
        yield();
    }
}
