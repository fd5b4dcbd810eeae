// options: {"level": "z"}
// shows: ^bgtz r0 -\d$
void main(void) {
    while (true) {
        d1.On = 1;
        while (d0.Pressure > 0) yield();
        d1.On = 0;
        yield();
    }
}
