// Lines: 20
int next_colour(int old) {
    if (d0.Pressure > 200) return 4;
    if (d1.Temperature > 320) return 3;
    if (d2.Pressure < 20) return 7;
    if (d3.Temperature < 270) return 1;
    if (!d4.On) return old;
    return 2;
}

void main(void) {
    for (int colour = 0;;) {
        yield();
        d5.Color = colour = next_colour(colour);
    }
}
