// lacks: ^poke 0\s
num levels[20] = {5};

void main(void) {
    while (true) {
        num *chosen = d0.On ? &levels[(int)d0.Mode & 15] : NULL;
        yield();
        if (chosen) d1.Setting = ++*chosen;
        yield();
    }
}
