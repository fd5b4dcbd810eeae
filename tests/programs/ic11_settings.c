// Static variables that take their first values from settings.
volatile const num GAIN = 2.5;
volatile const int STEPS = 3;

extern num chained;
typedef struct { num gain, low; int steps; } Tuning;
Tuning direct = {.gain = GAIN, .steps = STEPS};
const Tuning derived = {GAIN * 2, .steps = GAIN};
Tuning *literal = &(Tuning){STEPS > 2 ? sqrt(GAIN * 10) : 0, 1};
const num table[] = {GAIN, 1, STEPS, 4, 5, 6, GAIN, 8};
const num twice = GAIN * 2, same = GAIN;
num chained = twice + same + derived.steps;
struct { unsigned low : 2, high : 4; } packed = {1, STEPS};
uint8_t wrapped = STEPS * 100;
const num *chosen = &table[STEPS];
int depth;

int next(void) {
    static int counter = STEPS + 1;
    return counter++;
}

int main(int argc, char **argv) {
    if (depth++) return chained;
    assert(direct.gain == 2.5 && direct.low == 0 && direct.steps == 3 && literal->gain == 5 && literal->low == 1);
    assert(derived.gain == 5 && derived.low == 0 && derived.steps == 2 && chained++ == 9.5);
    assert(packed.low == 1 && packed.high == 3 && wrapped == 44 && next() == 4 && next() == 5);
    num total = 0;
    for (int i = 0; i < countof(table); i++) total += table[i];
    assert(total == 32 && *chosen == 4 && main(argc, argv) == 10);
    return 0;
}
