// Lines: 16
struct {
    num a, b, c, d;
} volumes;

void measure(Device tank, num *volume) { *volume = tank.TotalMoles * tank.Temperature * 8.3 / tank.Pressure; }

void main(void) {
    while (true) {
        measure(d0, &volumes.a);
        measure(d1, &volumes.b);
        measure(d2, &volumes.c);
        measure(d3, &volumes.d);
        d4.Setting = volumes.a / volumes.c;
        d5.Setting = max(volumes.b, volumes.d) - volumes.a;
        yield();
    }
}
