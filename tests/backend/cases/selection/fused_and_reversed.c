// shows: ^bge r0 290
// shows: ^bdns d2
void main(void) {
    while (true) {
        if (d0.Temperature < 290) d1.On = 1;
        if (connected(d2)) d2.On = 0;
        yield();
    }
}
