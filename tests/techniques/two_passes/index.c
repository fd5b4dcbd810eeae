// Lines: 19
const int beds[] = {
    hash("Ash"), hash("Birch"), hash("Cedar"), hash("Elm"), hash("Fir"),
    hash("Hazel"), hash("Larch"), hash("Maple"), hash("Oak"), hash("Pine"),
    hash("Rowan"), hash("Spruce"), hash("Willow"),
};

void main(void) {
    while (true) {
        yield();
        int dark = !d0.Activate;
        for (int i = 0; i < countof(beds); i++)
            named("StructureGrowLight", beds[i]).On = dark & (sum(named("StructureGasSensor", beds[i]).Pressure) > 20);
    }
}
