// The write is hoisted above the branch, and the test of the pin must still come before it.
typedef struct { int second[2]; long third; } Record1;
int main(void) {
    Record1 row1[2] = {{1}};
    while (1) {
        if (connected(d0)) {
            db.memory[row1[min(row1[1].second[1], 1)].third & 7] = -10 / 2;
            d0.Setting = 6;
        } else {
            db.memory[row1[min(row1[1].second[1], 1)].third & 7] = -10 / 2;
        }
    }
}
