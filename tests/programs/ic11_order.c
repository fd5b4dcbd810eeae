// Operands and arguments run from left to right, and a function may be called above its definition.
int trail;

int main(void) {
    int cells[4];
    cells[mark(1)] = mark(2) - pair(mark(3), mark(4)).second;
    assert(trail == 1234 && cells[1] == -2);
    int i = 0;
    cells[i++] = i;
    assert(cells[0] == 1);
    return 0;
}

typedef struct { int first, second; } Pair;
Pair pair(int first, int second) { return (Pair){first, second}; }
int mark(int digit) { trail = trail * 10 + digit; return digit; }
