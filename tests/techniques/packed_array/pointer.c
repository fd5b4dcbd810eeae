// Lines: 11
int charges[] = {5, 9, 2, 7, 7, 12, 3, 8, 1, 6};

void spend(int *left) {
    d1.Setting = *left;
    *left -= *left != 0;
}

void main(void) {
    for (;;) {
        yield();
        int bay = clamp(d0.Mode, 0, 9);
        spend(&charges[bay]);
    }
}
