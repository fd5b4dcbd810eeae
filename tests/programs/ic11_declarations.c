// The game's enums as types, offsetof and attributes, beside a program's own things of the same names.
typedef struct {
    Color color : 4;
    enum SlotClass slot;
    num levels[3];
    union { int Color; struct { int x, y; } points[2]; };
} Status;
static_assert(offsetof(Status, slot) == 1 && offsetof(Status, levels[2]) == 4 && offsetof(Status, points[1].y) == 8);

[[nodiscard("it is the point"), gnu::const]] Color pick(Color, num);
Color (*picker)(Color, num) = pick;
Color pick(Color usual, num level [[maybe_unused]]) { return level > 1 ? Color.Pink : (Color)usual; }

enum Vent { SHUT = 7 };
typedef num GasType;
int offsetof(int a, int b) { return a - b; }

int main(void) {
    [[maybe_unused]] const Color palette[] = {Color.Red, (Color.Green)}, *first = palette;
    Status status = {.color = picker(*first, 2), .Color = sizeof(Color) + (Color[]){Color.Red}[0]};
    assert(status.color == Color.Pink && status.Color == 5 && pick(palette[1], 0) == Color.Green);
    switch (status.color) {
        case Color.Pink: status.slot = SlotClass.Ore; [[fallthrough]];
        default: status.slot++;
    }
    Color.Red == 4 ? (void)0 : (void)can_load(db, (Color));
    assert(status.slot == SlotClass.Ore + 1 && offsetof(5, 3) == 2);

    enum Vent own = SHUT;
    GasType half = 0.5;
    Sound(3);
    Sound(*first);
    Color (*rows)[1] = &(Color[]){Color.Red};
    assert(**rows == Color.Red);
    int Color = Sound(2);
    Color *= 2;
    assert(own == 7 && half == 0.5 && Color == 6 && (Color) - 1 == 5);
    return 0;
}

int Sound(int volume) { return volume + 1; }
