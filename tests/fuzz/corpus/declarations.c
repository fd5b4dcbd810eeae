typedef struct Zone { Device sensor; Group lights; num limits[2]; struct Zone *next; } Zone;
enum Stage { IDLE, FILL = 4, DRAIN };
typedef num (*Rule)(const Zone *, int);
extern int rounds;
int rounds = sizeof(Zone) * 2;
volatile const num target = 293.15;
constexpr int SIZE = 2;
static Zone zones[SIZE] = {
    {device(d0, "StructureGasSensor"), named("StructureWallLight", "Hall"), {1, 2}, &zones[1]},
    [1] = {.sensor = d1, .lights = named("StructureWallLight", "Lab"), .limits[1] = pi},
};
double sqrt(double);
static num excess(const Zone *zone, int side) { return zone->sensor.Temperature - zone->limits[side]; }
int main(void) {
    enum Stage stage = IDLE;
    Rule rules[] = {excess, &excess};
    int out, grid[2][3] = {{1, 2, 3}, {4}};
    asm("ror %0 %1 3" : "=r"(out) : "r"(rounds));
again:
    for (Zone *zone = zones; zone; zone = zone->next) zone->lights.On = rules[out & 1](zone, 1) > sqrt(target);
    switch (stage) {
    case IDLE: stage = (enum Stage)grid[1][0]; break;
    case FILL + 1: default: d2.slot[countof(grid)].Open = db.memory[3]++;
    }
    printf("%d %.2f\n", stage, (Zone){.limits = {0.5}}.limits[0]);
    assert(network(d0, 1).Channel0 != load_batch(hash("StructureBattery"), "Ratio", Average));
    do sleep(1); while (!connected(by_id(77)));
    if (store(d3, LogicType.Color, Color.Red), rounds--) goto again;
    return 0;
}
