// Two calls that differ only in their devices, which inlining must not copy before they can be merged.
Device inner = d0, outer = d1, vent_in = d2, vent_out = d3, sensor = d4, lever = d5;

void cycle(Device from, Device to, Device vent) {
    from.Open = 0;
    vent.On = 1;
    while (sensor.Pressure > 0) yield();
    vent.On = 0;
    to.Open = 1;
}

void main(void) {
    while (true) {
        yield();
        if (lever.Open) cycle(inner, outer, vent_in); else cycle(outer, inner, vent_out);
    }
}
