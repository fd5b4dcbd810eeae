// One array lives in registers, and the analysis of pointers still meets its address.
typedef struct { num first, second; } Pair;

void main(void) {
    Pair copies[7] = {{1}};
    Pair pairs[5] = {[3] = {8, d0.Setting}};
    int n = 0;
    goto inside;
    for (; n < 3; n++) {
        copies[n] = pairs[n];
    inside:
        d0.Setting = 1;
    }
    static num history[2] = {1};
    history[0] = 1;
    d1.On = history[abs((int)d0.Error) % 2];
    db.Setting = copies[1].second;
}
