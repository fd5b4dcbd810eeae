// lacks: (?s)j .*j .*j\s
void main(void) {
    while (true) {
        num t = average(all("StructureGasSensor").Temperature);
        if (t < 280) {
            d0.On = 1;
            sleep(3);
            continue;
        }
        d1.On = 0;
        yield();
    }
}
