// Strings that pointers carry as hashes, beside pointers of the same type that hold addresses.
typedef const char *Name;
typedef struct { Name name; num target; } Room;

const char *const HALL = "Hall";
const char *names[] = {"Lab", "Green" "house", NULL};
Room rooms[] = {{"Hall", 293}, {.target = 280, .name = "Store"}};
static_assert(hash(HALL) == hash("Hall") && HALL != NULL);
int inputs[] = {1};

Name either(bool first, Name a, Name b) { return first ? a : b; }
const char *same(const char *text) { return text; }
int total(const char *bytes) { return bytes[0] + bytes[1]; }

const Room *find(const char *name) {
    for (const Room *room = rooms; room < rooms + countof(rooms); room++)
        if (room->name == name) return room;
    return NULL;
}

void main(void) {
    int one = inputs[0], length = 0;
    for (const char **name = names; *name; name++) length++;
    assert(length == 2 && hash(names[one]) == hash("Greenhouse") && "the list ends at NULL");
    assert(find("Store")->target == 280 && find(HALL) == rooms && !find(names[0]));

    Name (*choose)(bool, Name, Name) = either;
    char *local = one ? "Lab" : "Hall";
    Room copy = rooms[one];
    copy.name = choose(!one, copy.name, local);
    switch (hash(copy.name)) {
        case hash("Lab"): break;
        default: assert(0);
    }

    const char bytes[] = {3, 4};
    assert(total(same(bytes)) == 7 && hash(same("Lab")) == hash(local));
}
