// lacks: ^move
void main(void) {
    while (true) {
        d2.On = d0.Setting && d1.Setting;
        yield();
    }
}
