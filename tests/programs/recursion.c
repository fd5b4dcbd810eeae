// Each call has its own locals, and main is a function like any other.
int depth;
int even(int n);
int odd(int n) { return n != 0 && even(n - 1); }
int even(int n) { return n == 0 || odd(n - 1); }
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(void) {
    if (depth++ > 0) return depth;
    assert(main() == 2);
    assert(even(6) && odd(5) && fibonacci(7) == 13);
    return 0;
}
