void main(void) {
    num kept = 1;
    do {
        if (d0.Setting) break;
        num first = d1.memory[2];
        d0.Mode = first > 1;
        kept = first;
        for (int i = 0; i < 3 && d1.memory[2] > 1; i++) d0.Mode = i;
        d0.Mode = d1.memory[3] > 1;
        for (int i = 0; i < 3 && d1.memory[3] > 1; i++) d0.Mode = i;
    } while (0);
    d0.Setting = kept;
}
