// The table and the chain cannot both have a window.
// shows: ^select r0
// shows: ^ext
const int beds[] = {
    hash("Ash"), hash("Birch"), hash("Cedar"), hash("Elm"), hash("Fir"),
    hash("Hazel"), hash("Larch"), hash("Maple"), hash("Oak"), hash("Pine"),
    hash("Rowan"), hash("Spruce"),
};

void main(void) {
    while (true) {
        yield();
        for (int i = 0; i < countof(beds); i++) {
            int item = d0.PrefabHash;
            named("StructureGrowLight", beds[i]).On = item == 101 || item == -2000 || item == 30003 || item == 404 ||
                item == -55555 || item == 6006 || item == 777777 || item == 8080 ||
                item == 90909 || item == -1010 || item == 1111111 || item == 12;
        }
    }
}
