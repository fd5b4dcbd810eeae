// Lines: 10
int low_slots(Device store) {
    int found = 0;
    for (int slot = 0; slot != 12; ++slot) {
        if (store.slot[slot].Quantity >= 5) continue;
        found = 1 << slot | found;
    }
    return found;
}

void main(void) {
    while (true) {
        yield();
        db.Setting = low_slots(d0);
    }
}
