// Devices as values, using only what a housing has by itself.
typedef struct { Device device; int cell; } Register;

void put(Register *where, num value) { where->device.memory[where->cell] = value; }
num setting_of(Device device) { return device.Setting; }

int main(void) {
    Register counter = {db, 3};
    put(&counter, 5);
    db.memory[3] *= 2;
    assert(db.memory[3] == 10);
    assert((db.Setting = 7) == 7);
    db.Setting++;
    assert(setting_of(db) == 8 && by_id(db.ReferenceId).ReferenceId == db.ReferenceId);
    network(db, 0).Channel1 = 4;
    assert(load(network(db, 0), "Channel1") == 4);
    return 0;
}
