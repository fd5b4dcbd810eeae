// Lines: 18
typedef struct {
    int name;
    num limit;
} Bin;

const Bin bins[] = {
    {hash("Ash"), 1200}, {hash("Birch"), 850}, {hash("Cedar"), 4000}, {hash("Elm"), 2500},
    {hash("Fir"), 640}, {hash("Hazel"), 35}, {hash("Larch"), 120}, {hash("Maple"), 75},
    {hash("Oak"), 310}, {hash("Pine"), 90}, {hash("Rowan"), 1500}, {hash("Spruce"), 60},
};

void main(void) {
    for (;;) {
        yield();
        for (const Bin *bin = bins; bin != bins + countof(bins); bin++)
            named("StructureStacker", bin->name).Setting = min(bin->limit, d0.Setting);
    }
}
