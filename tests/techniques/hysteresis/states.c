// Lines: 6
enum State { RESTING, HEATING } state;

void main(void) {
    while (true) {
        num t = d0.Temperature;
        switch (state) {
        case RESTING: if (t < 290) state = HEATING; break;
        case HEATING: if (t > 296) state = RESTING; break;
        }
        d1.On = state == HEATING;
        yield();
    }
}
