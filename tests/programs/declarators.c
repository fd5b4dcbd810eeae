// Declarators of every shape, and old-style functions.
int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
int negate(int x) { return -x; }
int (*choose(void))(int) { return negate; }
int (*row(int index))[3] { return &grid[index]; }
int corner(int cells[static 2][3]) { return cells[1][2]; }
int unlisted();
int old(a, b) int *b; int a; { return a - *b; }

int main(void) {
    int (*(table[1]))(int) = {choose()};
    long const int *const *indirect = &(const long *){&(long){3}};
    assert((**table)(2) == -2 && (*row(1))[1] == 5 && corner(grid) == 6);
    assert(**indirect == 3 && unlisted(4) == 5 && old(9, grid[1]) == 5);
    return 0;
}

int unlisted(int x) { return x + 1; }
