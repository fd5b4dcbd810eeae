// Lines: 18
typedef struct {
    num least;
    int rooms[3];
} Deck;

const Deck decks[] = {
    {.rooms = {hash("Ash"), hash("Birch"), hash("Cedar")}, .least = 290},
    {.rooms = {hash("Elm"), hash("Fir"), hash("Hazel")}, .least = 275},
    {.rooms = {hash("Larch"), hash("Maple"), hash("Oak")}, .least = 301},
    {.rooms = {hash("Pine"), hash("Rowan"), hash("Spruce")}, .least = 283},
};

void heat(const Deck *deck) {
    for (int i = 0; i < countof(deck->rooms); i++) {
        bool is_cold = sum(named("StructureGasSensor", deck->rooms[i]).Temperature) < deck->least;
        named("StructureWallHeater", deck->rooms[i]).On = is_cold;
    }
}

void main(void) {
    while (true) {
        yield();
        for (const Deck *deck = decks; deck < decks + countof(decks); deck++) heat(deck);
    }
}
