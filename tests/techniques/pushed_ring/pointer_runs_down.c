// Lines: 11
num draws[30];

void main(void) {
    num *oldest = &draws[29], total = 0;
    while (true) {
        yield();
        num draw = d0.PowerActual;
        total += draw - *oldest;
        *oldest = draw;
        if (oldest == draws) oldest = &draws[29];
        else oldest--;
        d1.Setting = total;
    }
}
