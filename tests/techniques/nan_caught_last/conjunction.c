// Lines: 10
void main(void) {
    while (true) {
        yield();
        num supply = d0.Setting, demand = d1.Setting, spare = supply - demand;
        if (supply > 500 && demand < 900 && spare > 50) d2.Setting = spare;
    }
}
