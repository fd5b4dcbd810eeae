// Lines: 13
enum { BROKEN = 1, SAFE, WARM, HOT };
const struct { int colour; bool cools; } response[] = {[SAFE] = {2}, [WARM] = {5}, [HOT] = {4, true}, [BROKEN] = {11}};

void main(void) {
    while (true) {
        yield();
        int now;
        if (d0.Error) {
            now = BROKEN;
        } else {
            num kelvin = d0.Temperature;
            if (kelvin > 330) now = HOT;
            else if (kelvin > 300) now = WARM;
            else now = SAFE;
        }
        d1.Color = response[now].colour;
        d2.On = response[now].cools;
    }
}
