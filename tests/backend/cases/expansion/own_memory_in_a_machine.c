// options: {"host": "device", "reserve": 16}
// lacks: ^(get|put|clr) .*db
void main(void) {
    while (true) {
        db.memory[3] += d0.Pressure;
        d1.Setting = db.memory[3];
        if (d0.On) clear(db);
        yield();
    }
}
