// shows: ^sdse
void main(void) {
    while (true) {
        bool was_there = connected(d0);
        db.memory[0] = d1.Pressure;
        if (was_there) d1.Open = 1;
        yield();
    }
}
