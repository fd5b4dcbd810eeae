// Lines: 7
void main(void) {
    while (true) {
        yield();
        int gear = d0.Mode;
        d1.Setting = gear > 6 ? 0 : gear == 6 ? 61 : gear >= 4 ? 30 : gear == 3 ? 45 : gear > 0 ? 12 : 0;
    }
}
