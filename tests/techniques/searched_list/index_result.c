// Lines: 19
num accounts[60][2];
int opened;

int account_of(num locker) {
    int i = 0;
    while (i < opened) {
        if (accounts[i][0] == locker) return i;
        i++;
    }
    return -1;
}

void main(void) {
    while (true) {
        yield();
        int at = account_of(d0.Setting);
        if (at >= 0) {
            accounts[at][1] += d1.Setting;
            d2.Setting = accounts[at][1];
            continue;
        }
        if (opened == 60) continue;
        accounts[opened][0] = d3.Setting;
        accounts[opened++][1] = 0;
    }
}
