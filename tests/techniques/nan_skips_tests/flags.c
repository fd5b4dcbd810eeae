// Lines: 10
void main(void) {
    while (true) {
        yield();
        num charge = average(all("StructureBattery").Ratio);
        bool is_low = charge < 0.5, is_short = charge < 0.3, is_flat = charge < 0.1;
        if (is_low) d0.On = true;
        if (is_short) d1.Open = false;
        if (is_flat) d2.Color = Color.Red;
    }
}
