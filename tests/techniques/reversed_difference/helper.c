// Lines: 8
#include <math.h>

void show(num error) {
    d2.Setting = fabs(error);
    d3.Setting = error * -1;
}

void main(void) {
    while (true) {
        yield();
        show(d0.Pressure - d1.Pressure);
    }
}
