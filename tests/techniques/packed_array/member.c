// Lines: 11
struct { int charges; } bays[10] = {{5}, {9}, {2}, {7}, {7}, {12}, {3}, {8}, {1}, {6}};

void main(void) {
    while (true) {
        yield();
        int bay = clamp(d0.Mode, 0, 9);
        int left = bays[bay].charges;
        d1.Setting = left;
        bays[bay].charges = left > 0 ? left - 1 : left;
    }
}
