// lacks: ^j r\d+$
void main(void) {
    while (true) {
        num choice = mod(d0.Ratio, 6);
        if (choice == 0) d1.On = 1;
        else if (choice == 1) sleep(2);
        else if (choice == 2) all("StructureWallLight").On = 0;
        else if (choice == 3) d2.memory[1] = 4;
        else if (choice == 4) clear(d3);
        else if (choice == 5) d4.slot[0].Open = 1;
        yield();
    }
}
