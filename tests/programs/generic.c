// _Generic, _Static_assert and enums.
enum color { RED, GREEN = 5, BLUE, LAST = BLUE * 2 };
_Static_assert(LAST == 12 && RED == 0, "enumerators count on");
#define KIND(x) _Generic((x), int: 1, double: 2, _Bool: 3, int *: 4, const int *: 5, default: 6)

int main(void) {
    const int fixed = 1;
    int cells[2], count = 0;
    enum color color = BLUE;
    assert(KIND(fixed) == 1 && KIND(1.0) == 2 && KIND((_Bool)1) == 3 && KIND(cells) == 4);
    assert(KIND(&fixed) == 5 && KIND(main) == 6 && KIND(count++) == 1 && KIND(1 ? cells : &fixed) == 5);
    assert(sizeof(count++) == sizeof(int) && count == 0 && color == 6);
    return 0;
}
