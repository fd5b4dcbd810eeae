// Lines: 15
const int woods[] = {
    hash("Ash"), hash("Birch"), hash("Cedar"), hash("Elm"), hash("Fir"),
    hash("Hazel"), hash("Larch"), hash("Maple"), hash("Oak"), hash("Pine"),
    hash("Rowan"), hash("Spruce"), hash("Willow"), hash("Yew"),
};

bool is_wood(int item) {
    for (int i = 0; i < countof(woods); i++)
        if (woods[i] == item) return true;
    return false;
}

void main(void) {
    while (true) {
        yield();
        d1.On = is_wood(d0.slot[0].OccupantHash);
    }
}
