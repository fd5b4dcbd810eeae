// shows: ^add rr\d+ rr\d+ 1$
int counts[4] = {1, 2, 3, 4};

void main(void) {
    while (true) {
        counts[(int)d0.Mode & 3]++;
        d1.Setting = counts[(int)d0.Color & 3];
        yield();
    }
}
