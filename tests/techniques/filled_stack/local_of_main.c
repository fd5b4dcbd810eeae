// Lines: 19
void main(void) {
    int queue[14] = {
        hash("Ash"), hash("Birch"), hash("Cedar"), hash("Elm"), hash("Fir"),
        hash("Hazel"), hash("Larch"), hash("Maple"), hash("Oak"), hash("Pine"),
        hash("Rowan"), hash("Spruce"), hash("Willow"), hash("Yew"),
    };
    do {
        yield();
        d1.Setting = *(queue + d0.Color);
        queue[d0.Mode] = d0.PrefabHash;
    } while (true);
}
