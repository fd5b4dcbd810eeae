// shows: ^move r\d+ 35\nbeq
void main(void) {
    while (true) {
        num a, b;
        switch ((int)d0.RecipeHash) {
        case 700: a = 20, b = 1.5; break;
        case 9000: a = 35, b = 1.5; break;
        default: a = d1.Pressure, b = d1.Volume;
        }
        d2.Setting = a;
        d3.Setting = b;
        yield();
    }
}
