// Lines: 16
#define VOLUME(tank) (tank.TotalMoles * tank.Temperature * 8.3 / tank.Pressure)

void main(void) {
    for (;;) {
        num volumes[] = {VOLUME(d0), VOLUME(d1), VOLUME(d2), VOLUME(d3)};
        d4.Setting = volumes[0] / volumes[2];
        d5.Setting = max(volumes[1], volumes[3]) - volumes[0];
        yield();
    }
}
