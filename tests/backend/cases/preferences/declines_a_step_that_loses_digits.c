// lacks: ^b(ne|eq) r\d+ 1 
void main(void) {
    num x = d0.Volume / 1e30;
    do d1.Setting = x;
    while (x++);
    d2.On = 1;
}
