// Lines: 13
enum { SAFE, WARM, HOT, BROKEN };
const int colour[] = {2, 5, 4, 11};

int state(void) {
    if (d0.Error) return BROKEN;
    num kelvin = d0.Temperature;
    return kelvin > 330 ? HOT : kelvin > 300 ? WARM : SAFE;
}

void main(void) {
    while (true) {
        yield();
        int now = state();
        d1.Color = colour[now];
        d2.On = now == HOT;
    }
}
