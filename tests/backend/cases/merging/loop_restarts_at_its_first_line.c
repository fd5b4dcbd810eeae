// shows: ^j 0$
// lacks: (?s)move.*move
void main(void) {
    while (true) {
        for (int i = 0; i < 6; i++)
            if (connected(pin(i))) pin(i).On = pin(i).Pressure > 5;
        yield();
    }
}
