// Lines: 10
void main(void) {
    while (true) {
        yield();
        int empty = 0;
        for (int i = 0; i < 12; i++)
            if (d0.slot[i].Quantity < 5) empty |= 1 << i;
        db.Setting = empty;
    }
}
