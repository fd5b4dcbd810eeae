// Lines: 14
const struct {
    int name;
    bool is_lit;
} beds[] = {
    {hash("Ash"), true}, {hash("Birch"), true}, {hash("Cedar"), true},
    {hash("Elm"), true}, {hash("Fir"), true}, {hash("Hazel"), true},
    {hash("Larch"), true}, {hash("Maple"), true}, {hash("Oak"), true},
    {hash("Pine"), true}, {hash("Rowan"), true}, {hash("Spruce"), true},
    {hash("Willow"), true},
};

void main(void) {
    do {
        yield();
        int choice = clamp(d0.Mode, 0, 12);
        named("StructureGrowLight", beds[choice].name).On = beds[choice].is_lit;
    } while (true);
}
