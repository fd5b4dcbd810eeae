// asm with GCC's operands.
int main(void) {
    int in = 40, out;
    asm("ror %0 %1 3" : "=r"(out) : "r"(in));
    assert(out == 5);
    asm volatile("add %[sum] %[sum] %1\n"
                 "mul %0 %0 2" : [sum] "+r"(out) : "i"(1 + 1));
    assert(out == 14);
    return 0;
}
