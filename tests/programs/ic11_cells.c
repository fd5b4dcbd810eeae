// How bit-fields and unions lie in the chip's cells.
typedef struct { int low : 40, high : 13; } Full;
typedef struct { int low : 40, high : 14; } Spilt;
typedef struct { unsigned a : 1, : 0, b : 1; num between; unsigned c : 1; } Closed;
typedef struct { uint8_t a : 7; uint8_t b : 7; uint32_t c : 32; } Unpadded;
static_assert(sizeof(Full) == 1 && sizeof(Spilt) == 2 && sizeof(Closed) == 4 && sizeof(Unpadded) == 1);
static_assert(sizeof(union { num a; int b[3]; Full c; }) == 3);

typedef union { num raw; int whole; bool flag; uint8_t byte; Unpadded fields; } Cell;
constexpr Cell known = {.fields = {1, 2, 3}};
static_assert(known.whole == 1 + (2 << 7) + (3 << 14) && known.fields.b == 2 && known.byte == 1);

num inputs[] = {258.75, 70};
int order;
int next(void) { return ++order; }

void main(void) {
    Cell cell = {inputs[0]};
    assert(cell.whole == 258 && cell.flag == 1 && cell.byte == 2 && cell.fields.a == 2 && cell.fields.b == 2);
    assert(cell.raw == 258.75 && cell.whole++ == 258 && cell.raw == 259);

    Cell fresh, many[70];
    int last = inputs[1] - 1;
    fresh.fields.b = many[last].fields.b = 1;
    assert(fresh.raw == 128 && many[last].raw == 128);

    uint8_t byte;
    asm("add %0 %0 1\nmove %1 300" : "+r"(fresh.fields.b), "=r"(byte));
    asm("move %0 -1" : "=r"(fresh.fields.a));
    assert(fresh.raw == 383 && byte == 44);

    Full full = {-1, -1};
    Closed closed = {.a = 1, .between = next(), .c = next(), .b = next()};
    int plain = (full.low = 1LL << 38);
    assert(plain == 1LL << 38 && full.high == -1 && closed.between == 1 && closed.c == 0 && closed.b == 1);
}
