// Lines: 15
typedef struct {
    num left[16];
} Budget;

num spend(void) {
    Budget budget = {{4, 2, 7, 1, 1, 6, 3, 5, 2, 2, 7, 4, 1, 3, 6, 5}};
    num *item = budget.left + (int)d0.Mode;
    *item -= d0.Setting;
    return budget.left[(int)d1.Mode];
}

void main(void) {
    for (;;) {
        yield();
        d1.Setting = spend();
    }
}
