// Lines: 18
const struct {
    int rooms[3];
    num least;
} decks[] = {
    {{hash("Ash"), hash("Birch"), hash("Cedar")}, 290},
    {{hash("Elm"), hash("Fir"), hash("Hazel")}, 275},
    {{hash("Larch"), hash("Maple"), hash("Oak")}, 301},
    {{hash("Pine"), hash("Rowan"), hash("Spruce")}, 283},
};

void main(void) {
    while (true) {
        yield();
        for (int deck = 0; deck < countof(decks); deck++)
            for (int i = 0; i < 3; i++) {
                int room = decks[deck].rooms[i];
                num now = sum(named("StructureGasSensor", room).Temperature);
                named("StructureWallHeater", room).On = now < decks[deck].least;
            }
    }
}
