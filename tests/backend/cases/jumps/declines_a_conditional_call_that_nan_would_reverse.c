// lacks: ^bgeal
void signal(void) {
    if (!connected(d1)) return;
    d1.On = 1;
    d1.Color = Color.Red;
    d1.Setting = d0.Ratio;
}

void main(void) {
    while (true) {
        if (!(d0.Setting < 5)) signal();
        if (!(d2.Setting > 5)) signal();
        if (!(db.Setting < 5)) signal();
        yield();
    }
}
