// Names, typedef names, tags and labels hide each other as C says.
typedef int T;
struct s { int T; };
int x = 1;

int twice(T T) { return T * 2; }
int apply(int(T), T);
int apply(int (*f)(T), T value) { return f(value); }

int main(void) {
    int x = 2;
    {
        extern int x;
        T T = x + 2;
        T * x;
        assert(T == 3);
    }
    {
        struct s;
        struct s { int a, b; } inner = {1, 2};
        enum { T = 5 };
        assert((T) - inner.b == 3);
    }
    struct s outer = {4};
    T y = (T)-outer.T;
    for (T T = 0; T < 2; T++) y += T;
    goto T;
T:;
    T num = 6;
    assert(x == 2 && y == -3 && apply(twice, num) == 12);
    return 0;
}
