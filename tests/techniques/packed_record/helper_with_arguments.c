// Lines: 17
void apply(int kelvin, int kilopascals, int seconds) {
    d1.Setting = kelvin;
    d2.Setting = kilopascals;
    d3.Setting = seconds;
}

void main(void) {
    while (true) {
        switch (d0.slot[0].OccupantHash) {
        case hash("ItemIronOre"): apply(800, 101, 20); break;
        case hash("ItemGoldOre"): apply(601, 120, 35); break;
        case hash("ItemLeadOre"): apply(300, 150, 12); break;
        case hash("ItemNickelOre"): apply(803, 131, 41); break;
        default: apply(293, 0, 1);
        }
        yield();
    }
}
