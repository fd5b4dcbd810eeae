// options: {"level": "z"}
// shows: ^yield$
void main(void) {
    d1.On = 1;
    while (d0.Pressure > 0) {
        yield();
        yield();
    }
    d1.On = 0;
}
