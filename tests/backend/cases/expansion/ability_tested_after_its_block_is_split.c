// shows: ^bdnvl
// shows: ^bdnvs
void main(void) {
    while (true) {
        bool reads = can_load(d0, Pressure), writes = can_store(d0, On);
        if (reads) d1.On = writes;
        bool opens = can_store(d0, Open);
        int seen[20] = {0};
        if (opens) seen[(int)d0.Mode & 15] = -1, d1.Lock = 1;
        d2.Setting = seen[(int)d1.Mode & 15];
        yield();
    }
}
