// lacks: \Asleep
void main(void) {
    sleep(2);
    d0.On = 1;
}
