// Lines: 17
void regulate(Device tank, Device valve, num limit) {
    num pressure = tank.Pressure;
    valve.Setting = max(pressure - limit, 0) / 50;
    valve.Open = pressure > 900;
    valve.Lock = tank.Temperature > 400;
}

void main(void) {
    while (true) {
        regulate(d0, d3, 5000);
        regulate(d1, d4, 7500);
        yield();
    }
}
