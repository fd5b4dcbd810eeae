// shows: ^move r\d+ 0$
void main(void) {
    while (true) {
        d2.Setting = d0.Setting > 0 ? d1.Setting : 0;
        yield();
    }
}
