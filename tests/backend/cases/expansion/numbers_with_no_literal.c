// shows: ^div r\d+ 0 0$
// shows: ^pow r\d+ 2 -
// shows: 0\.098696999999999993
// lacks: nan|\de
void main(void) {
    while (true) {
        d0.Setting = NAN;
        d1.Setting = d0.Pressure * 1.5e-200;
        d2.Setting = 0.098697;
        yield();
    }
}
