// Lines: 10
void raise_to(num *value, num least) {
    if (*value < least) *value = least;
}

void main(void) {
    while (true) {
        num least = d0.Setting, levels[] = {d1.Pressure, d2.Pressure};
        raise_to(&levels[0], least);
        raise_to(&levels[1], least);
        d3.Setting = levels[0];
        d4.Setting = levels[1];
        yield();
    }
}
