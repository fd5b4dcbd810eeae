// Lines: 11
#define DRAIN(pump, floor_level) \
    pump.On = true; \
    for (;;) { \
        yield(); \
        if (!(d2.Pressure > floor_level)) break; \
    } \
    pump.On = false; \
    pump.Lock = true

void main(void) {
    for (;;) {
        yield();
        if (!d3.Open) {
            DRAIN(d1, 80);
            continue;
        }
        DRAIN(d0, 10);
    }
}
