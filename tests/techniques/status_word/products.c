// Lines: 10
void main(void) {
    while (true) {
        yield();
        db.Setting = d0.On + d1.Open * 2 + 4 * d1.Lock + d2.Power * 8;
    }
}
