// shows: ^yield$
// lacks: -
void main(void) {
    d1.Lock = 1;
    while (true) {
        d1.On = d0.On;
        yield();
    }
}
