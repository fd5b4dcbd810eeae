// The builtins on numbers, which are the chip's and not C's.
double sqrt(double);
int sum(int a, int b) { return a + b; }
num same(num x) { return x; }

int main(void) {
    num x = same(-2.5), nan = same(NAN);
    assert(round(x) == -2 && floor(x) == -3 && ceil(x) == -2 && trunc(x) == -2 && sgn(x) == -1);
    assert(mod(x, 2) == 1.5 && fmod(x, 2) == -0.5 && fabs(x) == 2.5 && lerp(0, x, 2) == x);
    assert(max(7, 2) / 2 == 3 && max(7, 2.0) / 2 == 3.5 && clamp(x, 0, 1) == 0 && abs(-9) / 2 == 4);
    assert(fmin(nan, x) == x && fmax(x, nan) == x && isnan(min(x, nan)) && approx(x, -2.51, 0.01));
    assert(xor(6, 3) == 5 && nor(6, 3) == -8 && bits(0xABC, 4, 4) == 0xB && with_bits(0xABC, 1, 4, 4) == 0xA1C);
    assert(isfinite(x) && !isfinite(nan) && !isfinite(1 / (x - x)) && isinf(-1 / (x - x)) && !isinf(nan) && !isinf(x));
    assert(hypot(x, 6) == 6.5 && fabsf(x) == 2.5 && powf(sqrtf(16), 0.5f) == 2 && fminf(nan, x) == x && roundf(x) == -2);
    for (int power = 1, n = 0; n <= 15; power *= n < 15 ? 10 : 1, n++) assert(log10(power) == n && log10f(1.0 / power) == -n);
    for (int n = 0; n <= 52; n++) assert(log2(1 << n) == n && log2f(1.0 / (1 << n)) == -n);
    assert(approx(log10(-x), 0.3979400086720376, 1e-15) && approx(log2(-x), 1.3219280948873624, 1e-15) && isnan(log2(x)));
    num (*root)(num) = sqrt;
    assert(root(9) == 3 && sum(1, 2) == 3);
    return 0;
}
