// Lines: 15
bool is_wood(int item) {
    return item == hash("Ash") || item == hash("Birch") || item == hash("Cedar") || item == hash("Elm") ||
           item == hash("Fir") || item == hash("Hazel") || item == hash("Larch") || item == hash("Maple") ||
           item == hash("Oak") || item == hash("Pine") || item == hash("Rowan") || item == hash("Spruce") ||
           item == hash("Willow") || item == hash("Yew");
}

void main(void) {
    while (true) {
        yield();
        d1.On = is_wood(d0.slot[0].OccupantHash);
    }
}
