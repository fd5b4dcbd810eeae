// options: {"host": "device"}
// shows: rr
// lacks: peek
void main(void) {
    while (true) {
        int votes[3] = {0};
        votes[d0.On + d1.On > 1 ? 2 : d2.On > 0]++;
        d1.Setting = votes[d0.Open > 0] + votes[2];
        yield();
    }
}
