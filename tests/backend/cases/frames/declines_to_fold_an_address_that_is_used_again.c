// options: {"host": "device"}
// shows: ^add sp r\d+ 1$
int first[20], second[20];

void main(void) {
    while (true) {
        int i = d0.Mode & 15, j = d1.Mode & 15;
        d1.Setting = ++first[i] + ++second[j];
        yield();
    }
}
