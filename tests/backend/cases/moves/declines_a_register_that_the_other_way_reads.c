// lacks: ^move r\d+ 20\nb
void main(void) {
    while (true) {
        num level = d0.Pressure;
        if (d0.On) sleep(level);
        else level = 20;
        d2.Setting = level;
        yield();
    }
}
