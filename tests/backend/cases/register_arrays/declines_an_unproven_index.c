// lacks: rr
int counts[4] = {1, 2, 3, 4};

void main(void) {
    while (true) {
        counts[(int)d0.Mode]++;
        d1.Setting = counts[(int)d0.Color];
        yield();
    }
}
