// shows: ^rol (r\d+) \1 r\d+$
void main(void) {
    while (true) {
        int word = d0.Mode, before = word;
        asm("rol %0 %0 %1" : "+r"(word) : "r"(3));
        d1.Setting = word - before;
        yield();
    }
}
