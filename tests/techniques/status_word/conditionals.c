// Lines: 10
int bit(bool is_set, int place) { return is_set ? 1 << place : 0; }

void main(void) {
    while (true) {
        yield();
        db.Setting = bit(d0.On, 0) | bit(d1.Open, 1) | bit(d1.Lock, 2) | bit(d2.Power, 3);
    }
}
