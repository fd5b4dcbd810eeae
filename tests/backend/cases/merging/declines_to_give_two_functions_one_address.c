// shows: ^jal r
void first(void) { d1.On = 1; }
void second(void) { d1.On = 1; }

void main(void) {
    while (true) {
        void (*action)(void) = d0.On ? first : second;
        yield();
        action();
        d2.On = action == first;
        yield();
    }
}
