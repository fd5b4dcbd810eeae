// shows: ^s d1 Setting rr
int next[4] = {2, 0, 3, 1};

void main(void) {
    while (true) {
        next[(int)d0.Color & 3] = (int)d0.Mode & 3;
        yield();
        d1.Setting = next[next[next[(int)d0.Mode & 3]]];
        yield();
    }
}
