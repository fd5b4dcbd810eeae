#include <pins.h>

#ifndef heat
void heat(bool on);
#endif

void main(void) {
    int unused;
    heat(sensor.Temperature < TARGET);
}
