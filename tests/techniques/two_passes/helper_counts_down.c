// Lines: 19
void light_all(bool on) {
    const int beds[] = {
        hash("Ash"), hash("Birch"), hash("Cedar"), hash("Elm"), hash("Fir"),
        hash("Hazel"), hash("Larch"), hash("Maple"), hash("Oak"), hash("Pine"),
        hash("Rowan"), hash("Spruce"), hash("Willow"),
    };
    int left = countof(beds);
    do {
        left--;
        named("StructureGrowLight", beds[left]).On = on & (sum(named("StructureGasSensor", beds[left]).Pressure) > 20);
    } while (left > 0);
}

void main(void) {
    while (true) {
        yield();
        light_all(d0.Activate == 0);
    }
}
