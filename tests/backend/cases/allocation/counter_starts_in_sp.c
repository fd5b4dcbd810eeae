// shows: \Aadd sp sp 1
int ticks;

void main(void) {
    while (true) {
        d0.Setting = ++ticks;
        yield();
    }
}
