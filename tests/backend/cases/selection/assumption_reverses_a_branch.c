// shows: ^bge
void main(void) {
    while (true) {
        num level = d0.Setting;
        assume(!isnan(level));
        if (level < 5) d1.On = 1;
        yield();
    }
}
