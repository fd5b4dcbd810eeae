// shows: ^sgn
// shows: ^bdnvl
// shows: ^push 0$
void main(void) {
    while (true) {
        int seen[20] = {0};
        seen[(int)d0.Mode & 15] = (int)d0.Color % 3;
        d1.Setting = seen[(int)d1.Mode & 15];
        d2.On = can_load(d0, Pressure);
        yield();
    }
}
