// shows: ^jal
#define RESET() d1.On = 0; d2.Open = 1; d3.Lock = 0; d4.Setting = 7

void main(void) {
    while (true) {
        RESET();
        sleep(d0.Ratio);
        RESET();
        d5.On = d0.On;
        RESET();
        yield();
    }
}
