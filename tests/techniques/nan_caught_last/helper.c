// Lines: 10
struct Grid { num supply, demand; };

num spare(const struct Grid *grid) { return grid->supply - grid->demand; }
bool is_calm(const struct Grid *grid) { return 500 < grid->supply ? 900 > grid->demand : false; }

void main(void) {
    while (true) {
        yield();
        struct Grid grid = {d0.Setting, d1.Setting};
        if (is_calm(&grid) && spare(&grid) > 50) d2.Setting = spare(&grid);
    }
}
