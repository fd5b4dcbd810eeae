// Lines: 17
void main(void) {
    for (;;) {
        num first = d0.Pressure;
        d3.Setting = max(first - 5000, 0) / 50;
        d3.Open = first > 900;
        d3.Lock = d0.Temperature > 400;

        num second = d1.Pressure;
        d4.Setting = max(second - 7500, 0) / 50;
        d4.Open = second > 900;
        d4.Lock = d1.Temperature > 400;
        yield();
    }
}
