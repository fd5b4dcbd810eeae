// Lines: 7
void main(void) {
    for (;;) {
        yield();
        int gear = d0.Mode, speed;
        if (gear < 1 || gear > 6) speed = 0;
        else if (gear <= 2) speed = 12;
        else if (gear == 3) speed = 45;
        else if (gear < 6) speed = 30;
        else speed = 61;
        d1.Setting = speed;
    }
}
