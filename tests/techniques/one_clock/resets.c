// Lines: 12
int sweep, purge, report;

void main(void) {
    for (;;) {
        sweep = (sweep + 1) & 7;
        d0.Setting = sweep;
        if (++purge >= 50) {
            purge = 0;
            d1.Activate = 1;
        }
        if (++report == 7200) {
            d2.Setting = d3.Pressure;
            report = 0;
        }
        yield();
    }
}
