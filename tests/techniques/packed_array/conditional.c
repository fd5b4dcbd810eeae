// Lines: 11
int charges[10] = {5, 9, 2, 7, 7, 12, 3, 8, 1, 6};

void main(void) {
    while (true) {
        yield();
        int bay = clamp(d0.Mode, 0, 9);
        d1.Setting = charges[bay];
        if (charges[bay] > 0) charges[bay]--;
    }
}
