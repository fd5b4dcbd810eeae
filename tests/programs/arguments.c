// A main with C's two parameters, and prototypes that restate builtins.
double fabs(double);
double fabs();

int main(int argc, char *argv[]) {
    assert(argc >= 0 && argv[argc] == NULL);
    assert(fabs(-2.5) == 2.5);
    assert(2e308 > 1.7e308 && 2e308 == 3e308);
    return 0;
}
