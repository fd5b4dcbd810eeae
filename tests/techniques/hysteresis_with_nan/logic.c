// Lines: 7
bool needs_power(bool was_running, num charge) { return charge < 0.2 || (was_running && !(charge > 0.9)); }

void main(void) {
    bool running = false;
    while (true) {
        d0.On = running = needs_power(running, average(all("StructureBattery").Ratio));
        yield();
    }
}
