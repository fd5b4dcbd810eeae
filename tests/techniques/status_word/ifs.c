// Lines: 10
enum { RUNNING = 1, OPEN = 2, LOCKED = 4, POWERED = 8 };

void main(void) {
    while (true) {
        yield();
        int status = 0;
        if (d0.On) status |= RUNNING;
        if (d1.Open) status |= OPEN;
        if (d1.Lock) status |= LOCKED;
        if (d2.Power) status |= POWERED;
        db.Setting = status;
    }
}
