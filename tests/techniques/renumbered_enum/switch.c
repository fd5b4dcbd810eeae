// Lines: 13
typedef enum { SAFE, WARM, HOT, BROKEN } State;

int colour(State state) {
    switch (state) {
    case SAFE: return 2;
    case WARM: return 5;
    case HOT: return 4;
    default: return 11;
    }
}

void main(void) {
    for (;;) {
        yield();
        State now = BROKEN;
        if (!d0.Error) {
            num kelvin = d0.Temperature;
            now = kelvin > 330 ? HOT : kelvin > 300 ? WARM : SAFE;
        }
        d1.Color = colour(now);
        d2.On = now == HOT;
    }
}
