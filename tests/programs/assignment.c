// Assignments yield the converted value, and evaluate their target once.
int total, calls;
int next(void) { return calls++; }
int bump(void) { total = 10; return 1; }

int main(void) {
    int i;
    num x = i = 2.9;
    assert(x == 2);
    i *= 1.75;
    assert(i == 3);
    i <<= 3, i |= 5, i %= 8, i ^= 1, i /= 3;
    assert(i == 1);
    assert(i++ == 1);
    assert(--i == 1);
    bool flag = false;
    flag--;
    assert(flag == 1);
    flag += 4;
    assert(flag == 1);
    int cells[2] = {5, 6};
    cells[next()] += 2;
    cells[next()]++;
    assert(calls == 2 && cells[0] == 7 && cells[1] == 7);
    total += bump();
    assert(total == 11);
    return 0;
}
