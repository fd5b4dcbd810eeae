// Lines: 12
void main(void) {
    num a = 0, b = 0, c = 0, d = 0, e = 0, f = 0;
    while (true) {
        yield();
        num flow = d0.Pressure;
        d0.Setting = a += flow;
        d1.Setting = b += a;
        d2.Setting = c += b;
        d3.Setting = d += c;
        d4.Setting = e += d;
        d5.Setting = f += e;
    }
}
