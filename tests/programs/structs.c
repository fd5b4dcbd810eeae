// Structs are values: copied, passed, returned and chosen whole.
typedef struct { int x, y; } Point;
typedef struct { Point corner; int sizes[2]; struct { int hidden; }; } Box;
struct node { int value; struct node *next; };

Box grow(Box box) {
    box.sizes[1] += box.corner.y;
    return box;
}

int main(void) {
    Box a = {{1, 2}, {3, 4}, {5}}, b;
    b = grow(a);
    assert(a.sizes[1] == 4 && b.sizes[1] == 6 && b.hidden == 5);
    assert(grow(b).sizes[1] == 8);
    Point p = a.corner;
    p = (Point){p.y, p.x};
    assert(p.x == 2 && p.y == 1 && (p.x > 1 ? p : a.corner).y == 1);
    struct node last = {2, NULL}, first = {1, &last};
    assert(first.next->value == 2 && !first.next->next);
    return 0;
}
