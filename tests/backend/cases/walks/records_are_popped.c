// shows: ^pop r\d+\npop
// shows: ^bgtz sp
const struct { int name; num limit; } rooms[] = {
    {hash("Hall"), 290.5}, {hash("Lab"), 293.5}, {hash("Store"), 275.5}, {hash("Farm"), 300.5}, {hash("Dock"), 280.5},
    {hash("Mess"), 294.5}, {hash("Gym"), 288.5}, {hash("Attic"), 270.5}, {hash("Pool"), 302.5}, {hash("Shop"), 289.5},
    {hash("Ward"), 296.5}, {hash("Den"), 295.5}, {hash("Vault"), 265.5}, {hash("Loft"), 285.5},
};

void main(void) {
    while (true) {
        for (int i = 0; i < countof(rooms); i++) {
            num t = average(named("StructureGasSensor", rooms[i].name).Temperature);
            named("StructureWallHeater", rooms[i].name).On = t < rooms[i].limit - 1;
            named("StructureWallCooler", rooms[i].name).On = t > rooms[i].limit + 1;
        }
        yield();
    }
}
