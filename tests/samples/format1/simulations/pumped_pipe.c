// For pressure_control.toml: a pipe that a pump fills, and that loses the share `db.Setting` of its gas in a tick.

#define pump d0
#define pipe d1

void main(void) {
    while (true) {
        pipe.Pressure = pipe.Pressure * (1 - db.Setting) + 5 * pump.On * pump.Setting;
        yield();
    }
}
