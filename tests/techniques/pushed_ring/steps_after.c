// Lines: 11
num draws[30];

void main(void) {
    int at = 0;
    num total = 0;
    while (true) {
        yield();
        num draw = d0.PowerActual;
        total += draw - draws[at];
        draws[at++] = draw;
        if (at == countof(draws)) at = 0;
        d1.Setting = total;
    }
}
