// shows: ^b\w+al\s
// shows: ^bdns d1 ra$
void signal(void) {
    if (!connected(d1)) return;
    d1.On = 1;
    d1.Color = Color.Red;
    d1.Setting = d0.Ratio;
}

void main(void) {
    while (true) {
        if (d0.Pressure > 150) signal();
        if (d0.Temperature > 320) signal();
        if (d0.Error) signal();
        yield();
    }
}
