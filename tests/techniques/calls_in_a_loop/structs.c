// Lines: 17
typedef struct {
    Device tank, valve;
    num limit;
} Line;

void regulate(Line line) {
    num pressure = line.tank.Pressure;
    line.valve.Setting = max(pressure - line.limit, 0) / 50;
    line.valve.Open = pressure > 900 ? 1 : 0;
    line.valve.Lock = line.tank.Temperature > 400;
}

void main(void) {
    while (true) {
        regulate((Line){d0, d3, 5000});
        regulate((Line){d1, d4, 7500});
        yield();
    }
}
