// Lines: 18
int bins[12][2] = {
    {hash("Ash"), 1200}, {hash("Birch"), 850}, {hash("Cedar"), 4000}, {hash("Elm"), 2500},
    {hash("Fir"), 640}, {hash("Hazel"), 35}, {hash("Larch"), 120}, {hash("Maple"), 75},
    {hash("Oak"), 310}, {hash("Pine"), 90}, {hash("Rowan"), 1500}, {hash("Spruce"), 60},
};

void limit(const int bin[2]) { named("StructureStacker", bin[0]).Setting = min(bin[1], d0.Setting); }

void main(void) {
    while (true) {
        yield();
        int done = 0;
        while (done < 12) limit(bins[done++]);
    }
}
