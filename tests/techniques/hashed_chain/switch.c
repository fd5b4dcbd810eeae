// Lines: 15
void main(void) {
    while (true) {
        yield();
        switch ((int)d0.slot[0].OccupantHash) {
        case hash("Ash"): case hash("Birch"): case hash("Cedar"): case hash("Elm"): case hash("Fir"):
        case hash("Hazel"): case hash("Larch"): case hash("Maple"): case hash("Oak"): case hash("Pine"):
        case hash("Rowan"): case hash("Spruce"): case hash("Willow"): case hash("Yew"):
            d1.On = true;
            break;
        default: d1.On = false;
        }
    }
}
