// options: {"level": "z"}
// lacks: yield
// shows: ^bnez r\d+ -\d+$
void main(void) {
    while (true) {
        if (d0.On) yield();
        d1.Setting = d0.Pressure;
        sleep(1);
    }
}
