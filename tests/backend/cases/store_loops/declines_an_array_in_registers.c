// shows: rr\d
// lacks: ^push|^poke
num level[] = {2.5, 2.5, 2.5, 2.5, 2.5, 2.5};

void main(void) {
    while (true) {
        int i = clamp((int)d0.Mode, 0, 5), k = clamp((int)d1.Mode, 0, 5);
        level[i] += d0.Setting;
        level[k] *= d1.Setting;
        level[i] -= level[k];
        level[k] += level[i];
        d2.Setting = level[i];
        yield();
    }
}
