// Lines: 10
void main(void) {
    while (true) {
        yield();
        int empty = 0, i = 0;
        while (i < 12) {
            empty += (d0.slot[i].Quantity < 5) << i;
            i++;
        }
        db.Setting = empty;
    }
}
