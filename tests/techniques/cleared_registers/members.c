// Lines: 12
struct {
    num a, b, c, d, e, f;
} sums;

void main(void) {
    for (;;) {
        yield();
        d0.Setting = sums.a += d0.Pressure;
        d1.Setting = sums.b += sums.a;
        d2.Setting = sums.c += sums.b;
        d3.Setting = sums.d += sums.c;
        d4.Setting = sums.e += sums.d;
        d5.Setting = sums.f += sums.e;
    }
}
