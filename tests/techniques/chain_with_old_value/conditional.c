// Lines: 20
int colour;

void main(void) {
    while (true) {
        yield();
        colour = d0.Pressure > 200      ? 4
                 : d1.Temperature > 320 ? 3
                 : d2.Pressure < 20     ? 7
                 : d3.Temperature < 270 ? 1
                 : d4.On                ? 2
                                        : colour;
        d5.Color = colour;
    }
}
