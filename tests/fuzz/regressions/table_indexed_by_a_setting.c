volatile const int choice = 2;
static const int keys[] = {71830211, -9271, 88123123, 500000001, -77123999, 12345677, 987654321, -13, 400400401};

void main(void) {
    while (true) {
        d0.Setting = *(choice + keys);
        yield();
    }
}
