// Lines: 12
bool is_due(int *timer, int period) {
    if (--*timer > 0) return false;
    *timer = period;
    return true;
}

void main(void) {
    int sweep = 0, purge = 50, report = 7200;
    while (true) {
        sweep = sweep == 7 ? 0 : sweep + 1;
        d0.Setting = sweep;
        if (is_due(&purge, 50)) d1.Activate = 1;
        if (is_due(&report, 7200)) d2.Setting = d3.Pressure;
        yield();
    }
}
