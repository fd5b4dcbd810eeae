// Loops, switch and goto, including jumps into the middle of each other.
int duff(int count) {
    int steps = 0, rounds = (count + 2) / 3;
    switch (count % 3) {
    case 0: do { steps++;
    case 2:      steps++;
    case 1:      steps++;
            } while (--rounds > 0);
    }
    return steps;
}

int main(void) {
    assert(duff(7) == 7 && duff(6) == 6);
    int seen = 0;
    for (int i = 0; i < 6; i++) {
        switch (i) {
        case 1: continue;
        default: seen += 10;
        case 3: seen++; break;
        case 4: goto out;
        }
    }
out:
    assert(seen == 23);
    int n = 0;
    goto inside;
    while (n < 3) {
        seen++;
    inside:
        n++;
    }
    assert(seen == 25);
    if (n == 3)
        if (seen == 0) n = 1;
        else n = 2;
    assert(n == 2);
    return 0;
}
