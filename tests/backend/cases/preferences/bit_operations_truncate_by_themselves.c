// shows: \Al r0 d0 Setting\next r\d r0 8 8$
// lacks: trunc
void main(void) {
    int word = d0.Setting;
    d1.Setting = bits(word, 8, 8);
    d2.Setting = word & 255;
}
