// lacks: ^move r\d+ ra$
void signal(void) {
    if (!connected(d1)) return;
    d1.On = 1;
    d1.Color = Color.Red;
    d1.Setting = d0.Ratio;
}

void alarm(void) {
    d2.On = 1;
    d3.Open = 0;
    d4.Lock = d0.On;
    signal();
}

void main(void) {
    while (true) {
        alarm();
        signal();
        sleep(1);
        alarm();
        sleep(2);
        signal();
        yield();
    }
}
