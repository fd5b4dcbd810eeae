// One of a pair, with battery_monitor.c. Runs a generator from when the batteries are low until they are nearly full.

Device generator = device(d0, "StructureSolidFuelGenerator");

const num low = 0.2;
const num high = 0.8;

void main(void) {
    while (true) {
        // A channel is NaN until its first write, and so is the average of no batteries. Neither test passes then.
        num charge = network(db, 0).Channel0;
        if (charge < low) generator.On = true;
        if (charge > high) generator.On = false;
        yield();
    }
}
