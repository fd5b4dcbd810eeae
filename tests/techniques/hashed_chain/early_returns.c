// Lines: 15
bool is_wood(int item) {
    if (item == hash("Ash")) return true;
    if (item == hash("Birch")) return true;
    if (item == hash("Cedar")) return true;
    if (item == hash("Elm")) return true;
    if (item == hash("Fir")) return true;
    if (item == hash("Hazel")) return true;
    if (item == hash("Larch")) return true;
    if (item == hash("Maple")) return true;
    if (item == hash("Oak")) return true;
    if (item == hash("Pine")) return true;
    if (item == hash("Rowan")) return true;
    if (item == hash("Spruce")) return true;
    if (item == hash("Willow")) return true;
    if (item == hash("Yew")) return true;
    return false;
}

void main(void) {
    while (true) {
        yield();
        d1.On = is_wood(d0.slot[0].OccupantHash);
    }
}
