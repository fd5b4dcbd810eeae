// One of a pair, with backup_generator.c. Broadcasts how full the batteries are, from 0 to 1.

Group batteries = all("StructureBattery");

void main(void) {
    while (true) {
        network(db, 0).Channel0 = average(batteries.Ratio);
        yield();
    }
}
