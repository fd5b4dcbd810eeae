// Lines: 11
void drain(Device pump, num floor_level) {
    pump.On = 1;
    do yield();
    while (d2.Pressure > floor_level);
    pump.On = 0;
    pump.Lock = 1;
}

void main(void) {
    while (true) {
        yield();
        if (d3.Open) drain(d0, 10);
        else drain(d1, 80);
    }
}
