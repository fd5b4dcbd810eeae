// Pointer arithmetic steps by whole elements, and addresses are constants.
struct pair { int a, b; } pairs[3] = {{1, 2}, {3, 4}, {5, 6}};
int *fixed = &pairs[1].b;
struct pair *end = pairs + 3;

int main(void) {
    struct pair *p = pairs;
    assert(end - p == 3 && (p + 1)->a == 3 && 2[p].b == 6 && *fixed == 4);
    p += 2;
    assert(p--->a == 5);
    assert(&p->b == fixed && p < end && p != NULL);
    void *opaque = p;
    int *first = opaque, **handle = &first;
    **handle = 30;
    assert(pairs[1].a == 30);
    first = 0;
    assert(!first && &*fixed == fixed);
    return 0;
}
