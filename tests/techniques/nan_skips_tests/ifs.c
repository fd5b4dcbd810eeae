// Lines: 10
void main(void) {
    while (true) {
        yield();
        num charge = average(all("StructureBattery").Ratio);
        if (charge < 0.5) d0.On = true;
        if (charge < 0.3) d1.Open = false;
        if (charge < 0.1) d2.Color = Color.Red;
    }
}
