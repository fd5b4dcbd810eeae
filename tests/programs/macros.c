// Macros expand as in C, arguments first and without recursion.
#define SQUARE(x) ((x) * (x))
#define JOIN(a, b) a##b
#define EXPANDED_JOIN(a, b) JOIN(a, b)
#define FIRST(x, ...) x
#define COUNT(...) (sizeof((int[]){__VA_ARGS__}) / sizeof(int))
#define ONE 1
#define f 100

int main(void) {
    int value = 2, value1 = 7;
#define value (value + 1)
    assert(SQUARE(value) == 9);
#undef value
    assert(EXPANDED_JOIN(value, ONE) == 7 && JOIN(, value) == 2 && FIRST(4, 5, 6) == 4 && COUNT(1, 2, 3) == 3);
#if defined ONE && ONE + 1 == 2 && !defined(TWO) && -1 > 0u
    assert(1.5f == 1.5);
#else
    assert(0);
#endif
    return 0;
}
