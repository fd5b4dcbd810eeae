// options: {"loader": true}
// lacks: ^sra
const int bins[] = {
    hash("Ash"), hash("Birch"), hash("Cedar"), hash("Elm"), hash("Fir"), hash("Hazel"),
    hash("Larch"), hash("Maple"), hash("Oak"), hash("Pine"), hash("Rowan"), hash("Spruce"),
};
const int limits[] = {1200, 850, 4000, 2500, 640, 35, 120, 75, 310, 90, 1500, 60};

void main(void) {
    while (true) {
        yield();
        for (int i = 0; i < countof(bins); i++) named("StructureStacker", bins[i]).Setting = min(limits[i], d0.Setting);
    }
}
