// lacks: (?s)jal.*jal.*jal
void pulse(void) {
    d1.On = 0; d2.Open = 1; d3.Lock = 0; d4.Setting = 7;
    sleep(d0.Ratio);
    d1.On = 0; d2.Open = 1; d3.Lock = 0; d4.Setting = 7;
}

void main(void) {
    while (true) {
        pulse();
        d5.On = d0.On;
        pulse();
        yield();
    }
}
