// Lines: 12
void main(void) {
    int sweep = 0, purge = 0, report = 0;
    while (true) {
        sweep = (sweep + 1) % 8;
        purge = (purge + 1) % 50;
        report = (report + 1) % 7200;
        d0.Setting = sweep;
        if (purge == 0) d1.Activate = 1;
        if (report == 0) d2.Setting = d3.Pressure;
        yield();
    }
}
