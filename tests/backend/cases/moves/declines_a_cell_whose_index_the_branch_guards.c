// shows: ^b.*\nmove r\d+ rr
num levels[3] = {0.5, 1.5, 2.25};

void main(void) {
    while (true) {
        levels[d0.On > 0] += 1;
        int index = max((int)d0.Mode, 0);
        num level;
        if (index < 3) level = levels[index];
        else level = d2.Pressure, d2.On = 1;
        d1.Setting = level;
        yield();
    }
}
