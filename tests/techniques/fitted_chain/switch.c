// Lines: 7
int speed(int gear) {
    switch (gear) {
    case 1: case 2: return 12;
    case 3: return 45;
    case 4: case 5: return 30;
    case 6: return 61;
    default: return 0;
    }
}

void main(void) {
    while (true) {
        yield();
        d1.Setting = speed(d0.Mode);
    }
}
