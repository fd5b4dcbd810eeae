// Lines: 12
typedef struct {
    num pressure, temperature;
} Sample;

Sample last;

void main(void) {
    for (int ticks = 0;; ticks++) {
        Sample now = {d0.Pressure, d0.Temperature};
        if (ticks > 0) {
            d1.Setting = now.pressure - last.pressure;
            d2.Setting = now.temperature / last.temperature;
        }
        last = now;
        yield();
    }
}
