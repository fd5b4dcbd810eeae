// shows: ^l ra\s
// shows: ^poke
#define READ(d) num d##a = d.Pressure, d##b = d.Volume, d##c = d.Ratio, d##e = d.Charge
#define SHOW(d) d.Setting = d##a - d##b; d.Horizontal = d##c; d.Vertical = d##e

void main(void) {
    while (true) {
        READ(d0); READ(d1); READ(d2); READ(d3); READ(d4);
        yield();
        SHOW(d3); SHOW(d1); SHOW(d4); SHOW(d0); SHOW(d2);
        yield();
    }
}
