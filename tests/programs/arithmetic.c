// Operators, their precedence, and the conversions between int, num and bool.
int same(int x) { return x; }

int main(void) {
    int a = same(-7), b = same(2);
    assert(a / b == -3 && a % b == -1 && -a % -b == 1);
    assert((a >> 1) == -4 && (b << 3) == 16 && ~a == 6);
    assert((a & 12) == 8 && (a | 2) == -5 && (a ^ b) == -5);
    assert(1 + b * 3 - 4 / b == 5 && 20 - b - 3 == 15);
    assert((b < 3 == 1) && (1 << b + 1) == 8 && (6 & b == 2) == 0);
    assert((b ? 1 : 0 ? 2 : 3) == 1);
    num half = a / 2.0;
    assert(half == -3.5 && (int)half == -3);
    bool truth = half + 3.75;
    assert(truth == 1 && truth + truth == 2);
    assert((b > 0 ? 1 : 2.0) / 2 == 0.5);
    assert(!half == 0 && !!half == 1 && +a == -7);
    return 0;
}
