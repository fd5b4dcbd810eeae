// shows: ^ext .*\nj r\d+$
void main(void) {
    while (true) {
        switch ((int)mod(d0.Mode, 6)) {
        case 0: d1.On = 1; break;
        case 1: sleep(2); break;
        case 2: all("StructureWallLight").On = 0; break;
        case 3: d2.memory[1] = 4; break;
        case 4: clear(d3); break;
        case 5: d4.slot[0].Open = 1; break;
        }
        yield();
    }
}
