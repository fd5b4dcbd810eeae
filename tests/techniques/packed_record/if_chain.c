// Lines: 17
void main(void) {
    for (;;) {
        int ore = d0.slot[0].OccupantHash;
        num kelvin = 293, kilopascals = 0, seconds = 1;
        if (ore == hash("ItemIronOre")) kelvin = 800, kilopascals = 101, seconds = 20;
        else if (ore == hash("ItemGoldOre")) kelvin = 601, kilopascals = 120, seconds = 35;
        else if (ore == hash("ItemLeadOre")) kelvin = 300, kilopascals = 150, seconds = 12;
        else if (ore == hash("ItemNickelOre")) kelvin = 803, kilopascals = 131, seconds = 41;
        d1.Setting = kelvin;
        d2.Setting = kilopascals;
        d3.Setting = seconds;
        yield();
    }
}
