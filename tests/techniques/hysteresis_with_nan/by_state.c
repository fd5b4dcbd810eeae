// Lines: 7
bool running;

void main(void) {
    for (;; yield()) {
        num charge = average(all("StructureBattery").Ratio);
        if (running && charge > 0.9) running = false;
        else if (!running && charge < 0.2) running = true;
        d0.On = running;
    }
}
