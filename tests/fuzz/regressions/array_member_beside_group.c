// An array member decays to a plain pointer, even though its struct also holds a Group.
struct Zone { int limits[2]; Group lights; };
struct Zone zone = {{1, 5}, all("StructureWallLight")};

void show(int *limits) { d0.Setting = limits[(int)d0.On]; }

void main(void) {
    show(zone.limits);
    zone.lights.On = 1;
}
