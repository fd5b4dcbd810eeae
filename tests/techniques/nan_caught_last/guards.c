// Lines: 10
void main(void) {
    for (;;) {
        yield();
        num supply = d0.Setting, demand = d1.Setting;
        if (!(supply > 500)) continue;
        if (!(demand < 900)) continue;
        num spare = supply - demand;
        if (spare > 50) d2.Setting = spare;
    }
}
