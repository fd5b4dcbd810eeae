// options: {"level": "z"}
// shows: ^j -1$
// lacks: yield
void main(void) {
    d1.Lock = 1;
    while (true) {
        d1.On = d0.On;
        yield();
    }
}
