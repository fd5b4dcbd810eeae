// Lines: 14
const int beds[] = {
    hash("Ash"), hash("Birch"), hash("Cedar"), hash("Elm"), hash("Fir"),
    hash("Hazel"), hash("Larch"), hash("Maple"), hash("Oak"), hash("Pine"),
    hash("Rowan"), hash("Spruce"), hash("Willow"),
};

void main(void) {
    while (true) {
        yield();
        int choice = clamp(d0.Mode, 0, 12);
        named("StructureGrowLight", beds[choice]).On = true;
    }
}
