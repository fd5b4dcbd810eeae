// shows: ^move rr(\d+) r\1$
int marks[4] = {9, 8, 7, 6};

void main(void) {
    while (true) {
        int index = (int)d0.Mode & 3;
        marks[index] = index;
        d1.Setting = marks[(int)d0.Color & 3];
        yield();
    }
}
