// &&, || and ?: evaluate only what they must, and in order.
int trail;
int mark(int digit, int result) { trail = trail * 10 + digit; return result; }

int main(void) {
    int r = mark(1, 0) && mark(2, 1) || mark(3, 7);
    assert(r == 1 && trail == 13);
    trail = 0;
    if (!(mark(1, 1) || mark(2, 1))) mark(3, 0);
    mark(4, 0) ? (void)mark(5, 0) : (void)mark(6, 0);
    assert(trail == 146);
    assert((mark(7, 1), mark(8, 2)) == 2);
    assert(trail == 14678);
    return 0;
}
