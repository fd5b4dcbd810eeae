// Lines: 7
void main(void) {
    bool running = false;
    while (true) {
        num charge = average(all("StructureBattery").Ratio);
        if (charge < 0.2) running = true; else if (charge > 0.9) running = false;
        d0.On = running;
        yield();
    }
}
