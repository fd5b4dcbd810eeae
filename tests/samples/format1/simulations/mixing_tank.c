// For gas_mixer.toml: a tank in steady use, behind a mixer that delivers a fifth less oxygen than it is asked for.

#define mixer d0
#define tank d1

void main(void) {
    while (true) {
        num kept = tank.Pressure * 0.995;
        num added = mixer.On ? 50 : 0;
        tank.RatioOxygen = (kept * tank.RatioOxygen + added * 0.8 * mixer.Setting / 100) / (kept + added);
        tank.Pressure = kept + added;
        yield();
    }
}
