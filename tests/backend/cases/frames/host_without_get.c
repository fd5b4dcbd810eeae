// options: {"host": "device"}
// shows: ^peek
// lacks: ^(get|put|clr) .*db
num history[30];

void main(void) {
    while (true) {
        history[(int)d0.Mode & 15] += 1;
        d1.Setting = history[(int)d0.Color & 15];
        yield();
    }
}
