#include <ic11/control.h>
void main(void) {
    bool on = false;
    while (true) {
        num t = d0.Temperature;
        on = hysteresis_below(on, t, 290, 296);
        d1.On = on;
        yield();
    }
}
