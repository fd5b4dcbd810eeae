// Lines: 10
void main(void) {
    for (;; yield()) {
        num least = d0.Setting, a = d1.Pressure;
        if (least > a) a = least;
        num b = d2.Pressure;
        if (least > b) b = least;
        d3.Setting = a;
        d4.Setting = b;
    }
}
