// options: {"emit_labels": true, "compute_hashes": false}
// shows: ^main:$
// shows: HASH\("StructureWallLight"\)
// lacks: HASH\("(Tank|K)
void main(void) {
    while (true) {
        named("StructureWallLight", "Tank #2").On = 1;
        named("StructureWallLight", "Küche").On = 0;
        yield();
    }
}
