// What counts as a constant beyond C's own, and sizes in cells.
#define TEXT(x) #x
const int rooms = 2;
constexpr struct { int low, high; } range = {1, 4};
volatile const num target = 293.15;
int table[rooms * range.high];
static_assert(hash("Structure" TEXT(WallHeater)) == 24258244 && STR("OK") == 0x4F4B);
static_assert(Color.Red == 4 && LogicType.On == 28 && countof(table) == 8);
static_assert(sizeof(char) == 1 && sizeof(num) == 1 && sizeof(Device) == 1 && sizeof(Group[3]) == 6);

int main(void) {
    const int local = rooms + 1;
    switch (table[0] + 3) {
    case local: break;
    default: assert(false);
    }
    char wide = 1 << 20;
    assert(wide == 1048576 && target == 293.15 && *&target == target);
    return 0;
}
