// Lines: 18
const int rooms[][3] = {
    {hash("Ash"), hash("Birch"), hash("Cedar")},
    {hash("Elm"), hash("Fir"), hash("Hazel")},
    {hash("Larch"), hash("Maple"), hash("Oak")},
    {hash("Pine"), hash("Rowan"), hash("Spruce")},
};
const num least[] = {290, 275, 301, 283};

void main(void) {
    for (;;) {
        yield();
        int deck = 0;
        while (deck < 4) {
            num limit = least[deck];
            for (int i = 1; i <= 3; i++)
                named("StructureWallHeater", rooms[deck][i - 1]).On =
                    sum(named("StructureGasSensor", rooms[deck][i - 1]).Temperature) < limit;
            deck++;
        }
    }
}
