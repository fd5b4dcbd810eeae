// Lines: 8
bool within(num x, num low, num high) {
    if (x < low) return false;
    if (x > high) return false;
    return true;
}

void main(void) {
    while (true) {
        yield();
        d1.On = within(d0.Temperature, 280, 300);
        if (!within(d0.Pressure, 50, 120)) d2.On = true;
    }
}
