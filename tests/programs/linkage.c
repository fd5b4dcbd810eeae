// Tentative definitions, extern, and static locals.
int tentative;
int tentative;
extern int later[];
static int hidden(void);
int late;
int late = 4;

int counter(void) {
    static int count = 10;
    return count++;
}

int main(void) {
    extern int declared_inside;
    int hidden(void);
    counter();
    assert(counter() == 11);
    assert(tentative == 0 && late == 4 && later[1] == 8 && declared_inside == 3 && hidden() == 9);
    return 0;
}

int later[] = {7, 8}, declared_inside = 3;
int hidden(void) { return 9; }
