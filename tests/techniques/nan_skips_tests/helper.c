// Lines: 10
void shed_load(num charge) {
    if (0.5 > charge) d0.On = true;
    if (0.3 > charge) d1.Open = false;
    if (!(0.1 > charge)) return;
    d2.Color = Color.Red;
}

void main(void) {
    for (;;) {
        yield();
        shed_load(average(all("StructureBattery").Ratio));
    }
}
