// Lines: 20
void main(void) {
    int colour = 0;
    while (true) {
        yield();
        if (d0.Pressure > 200) colour = 4;
        else if (d1.Temperature > 320) colour = 3;
        else if (d2.Pressure < 20) colour = 7;
        else if (d3.Temperature < 270) colour = 1;
        else if (d4.On) colour = 2;
        d5.Color = colour;
    }
}
