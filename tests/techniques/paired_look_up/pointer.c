// Lines: 14
const int beds[] = {
    hash("Ash"), hash("Birch"), hash("Cedar"), hash("Elm"), hash("Fir"),
    hash("Hazel"), hash("Larch"), hash("Maple"), hash("Oak"), hash("Pine"),
    hash("Rowan"), hash("Spruce"), hash("Willow"),
};

const int *bed_at(int choice) { return beds + choice; }

void main(void) {
    for (;;) {
        yield();
        named("StructureGrowLight", *bed_at(clamp(d0.Mode, 0, 12))).On = true;
    }
}
