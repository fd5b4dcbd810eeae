// Lines: 19
typedef struct {
    num locker, parcels;
} Account;

Account accounts[60];
int opened;

Account *account_of(num locker) {
    for (int i = 0; i < opened; i++)
        if (accounts[i].locker == locker) return &accounts[i];
    return NULL;
}

void main(void) {
    while (true) {
        yield();
        Account *account = account_of(d0.Setting);
        if (account) {
            account->parcels += d1.Setting;
            d2.Setting = account->parcels;
        } else if (opened < countof(accounts)) {
            accounts[opened].locker = d3.Setting;
            accounts[opened].parcels = 0;
            opened++;
        }
    }
}
