// Lines: 12
void integrate(num flow) {
    static num a, b, c, d, e, f;
    a = a + flow;
    d0.Setting = a;
    d1.Setting = b = b + a;
    d2.Setting = c = c + b;
    d3.Setting = d = d + c;
    d4.Setting = e = e + d;
    d5.Setting = f = f + e;
}

void main(void) {
    while (true) {
        yield();
        integrate(d0.Pressure);
    }
}
