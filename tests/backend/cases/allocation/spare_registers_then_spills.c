// shows: ^l ra\s
// shows: ^poke
// The operators differ, so that the statements do not become loops.
#define READ(d, f) num d##a = f(d.Pressure), d##b = d.Volume, d##c = d.Ratio, d##e = d.Charge
#define SHOW(d, f) d.Setting = f(d##a - d##b); d.Horizontal = d##c; d.Vertical = d##e

void main(void) {
    while (true) {
        READ(d0, abs); READ(d1, floor); READ(d2, ceil); READ(d3, round); READ(d4, trunc);
        yield();
        SHOW(d3, abs); SHOW(d1, floor); SHOW(d4, ceil); SHOW(d0, round); SHOW(d2, trunc);
        yield();
    }
}
