// lacks: sp
int turn;

void main(void) {
    while (true) {
        pin(turn).On = 1;
        turn = (turn + 1) % 6;
        yield();
    }
}
