// shows: ^sdse
void main(void) {
    while (true) {
        bool was_there = connected(d0);
        d1.On = 0;
        if (was_there) d1.Open = 1;
        yield();
    }
}
