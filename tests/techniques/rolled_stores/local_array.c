// Lines: 15
void main(void) {
    while (true) {
        yield();
        num left[] = {4, 2, 7, 1, 1, 6, 3, 5, 2, 2, 7, 4, 1, 3, 6, 5};
        left[(int)d0.Mode] -= d0.Setting;
        d1.Setting = left[(int)d1.Mode];
    }
}
