// Lines: 19
typedef struct {
    num locker, parcels;
} Account;

Account accounts[60];

void main(void) {
    Account *end = accounts;
    for (;;) {
        yield();
        num locker = d0.Setting;
        Account *found = NULL;
        for (Account *each = accounts; each < end; each++) {
            if (each->locker != locker) continue;
            found = each;
            break;
        }
        if (found != NULL) {
            found->parcels += d1.Setting;
            d2.Setting = found->parcels;
        } else if (end < accounts + 60) {
            end->locker = d3.Setting;
            end->parcels = 0;
            end++;
        }
    }
}
