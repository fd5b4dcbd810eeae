// Lines: 15
num left[16];

void main(void) {
    while (true) {
        yield();
        left[3] = left[4] = left[12] = 1;
        left[1] = left[8] = left[9] = 2;
        left[6] = left[13] = 3;
        left[0] = left[11] = 4;
        left[7] = left[15] = 5;
        left[5] = left[14] = 6;
        left[2] = left[10] = 7;
        int item = d0.Mode;
        left[item] = left[item] - d0.Setting;
        d1.Setting = left[(int)d1.Mode];
    }
}
