// seed 6059, -Oz --host=housing --no-expr-opt --no-verify --overrule=6059: wrong effect: in world 1, effect 3 should be db.memory[0] = -5.0, but the chip gives d0.Setting = 6.0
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
