// Lines: 11
struct {
    num draws[30];
} recent;
int newest;
num total;

void note(num draw) {
    newest = (newest + 1) % 30;
    total += draw - recent.draws[newest];
    recent.draws[newest] = draw;
}

void main(void) {
    for (;;) {
        yield();
        note(d0.PowerActual);
        d1.Setting = total;
    }
}
