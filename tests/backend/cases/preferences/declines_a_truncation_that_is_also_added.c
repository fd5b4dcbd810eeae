// shows: ^trunc
void main(void) {
    int word = d0.Setting;
    d1.Setting = word & 255;
    d2.Setting = word + 1;
}
