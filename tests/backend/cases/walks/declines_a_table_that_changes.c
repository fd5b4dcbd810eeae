// lacks: ^pop
num peaks[20];

void main(void) {
    while (true) {
        for (int i = 0; i < 20; i++) d1.Setting = peaks[i] = max(peaks[i], d0.Pressure);
        yield();
    }
}
