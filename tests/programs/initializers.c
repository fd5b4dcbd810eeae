// Left-out braces, designators, overriding, and zeros for the rest.
typedef struct { int a[2]; struct { int b, c; }; } Item;
Item items[] = {1, 2, 3, 4, 5, [2].c = 7, 8};
int sparse[] = {[3] = 1, 2, [0] = 9};

int main(void) {
    assert(sizeof items / sizeof *items == 4 && sizeof sparse / sizeof(int) == 5);
    assert(items[0].c == 4 && items[1].a[0] == 5 && items[1].c == 0 && items[2].c == 7 && items[3].a[0] == 8);
    assert(sparse[0] == 9 && sparse[1] == 0 && sparse[4] == 2);
    for (int round = 0; round < 2; round++) {
        Item item = {.a[1] = 6, 7, .a = {round}};
        assert(item.a[0] == round && item.a[1] == 0 && item.b == 7 && item.c == 0);
        item.c = 1;
        Item both[2] = {item, 3};
        assert(both[0].c == 1 && both[1].a[0] == 3 && both[1].b == 0);
    }
    int scalar = {4};
    assert(scalar == 4);
    return 0;
}
