// Lines: 19
const int beds[] = {
    hash("Ash"), hash("Birch"), hash("Cedar"), hash("Elm"), hash("Fir"),
    hash("Hazel"), hash("Larch"), hash("Maple"), hash("Oak"), hash("Pine"),
    hash("Rowan"), hash("Spruce"), hash("Willow"),
};

void main(void) {
    for (;;) {
        yield();
        bool dark = d0.Activate ? false : true;
        const int *bed = beds;
        while (bed < beds + countof(beds)) {
            bool has_air = sum(named("StructureGasSensor", *bed).Pressure) > 20;
            named("StructureGrowLight", *bed++).On = dark & has_air;
        }
    }
}
