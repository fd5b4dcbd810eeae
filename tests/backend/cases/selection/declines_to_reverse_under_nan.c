// lacks: ^bge
void main(void) {
    while (true) {
        if (average(all("StructureGasSensor").Temperature) < 290) d1.On = 1;
        yield();
    }
}
