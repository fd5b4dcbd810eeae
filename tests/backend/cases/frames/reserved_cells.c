// options: {"reserve": 8}
// shows: ^poke 8\s
// lacks: ^clr
num levels[20] = {5};

void main(void) {
    while (true) {
        db.memory[3] = ++levels[(int)d0.Mode & 15];
        d1.Setting = db.memory[4];
        yield();
    }
}
