// shows: ^alias r1_ d0$
// shows: ^define Pressure_ 5$
// shows: ^alias PI_ d1$
volatile const num Pressure = 5;
Device r1 = d0, PI = d1;

void main(void) {
    while (true) {
        PI.Setting = r1.Pressure * Pressure + pi;
        yield();
    }
}
