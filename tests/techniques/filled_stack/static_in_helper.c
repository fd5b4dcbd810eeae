// Lines: 19
int *seat(int number) {
    static int queue[] = {
        hash("Ash"), hash("Birch"), hash("Cedar"), hash("Elm"), hash("Fir"),
        hash("Hazel"), hash("Larch"), hash("Maple"), hash("Oak"), hash("Pine"),
        hash("Rowan"), hash("Spruce"), hash("Willow"), hash("Yew"),
    };
    return queue + number;
}

void main(void) {
    for (;;) {
        yield();
        d1.Setting = *seat(d0.Color);
        int *freed = seat(d0.Mode);
        *freed = d0.PrefabHash;
    }
}
