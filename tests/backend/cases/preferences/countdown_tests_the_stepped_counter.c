// shows: ^bne r0 -1 \d+$
// lacks: ^and
void main(void) {
    for (unsigned i = 6; i-- > 0;) pin(i).On = 1;
}
