enum State { IDLE, BUSY };
typedef struct { enum State state; num level; } Lock;

Device sensor = device(d0, "StructureGasSensor"), light = device(d1, "StructureWallLight");
Lock locks[2];
int rounds;

num doubled(num value) {
    num result = value * 2;
    return result;
}

void main(void) {
    while (true) {
        rounds++;
        locks[0].level = doubled(rounds);
        if (rounds == 3) locks[1].state = BUSY;
        if (sensor.Pressure > 100 || rounds == 5) light.On = true;
        printf("round %d\n", rounds);
        yield();
    }
}
