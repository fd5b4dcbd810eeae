// memset, memcpy and memmove, with sizes from sizeof.
#include <stdint.h>
#include <string.h>

typedef struct { int count; double levels[3]; unsigned flag : 1; } Tank;
int inputs[] = {3, 0x80, 0};
int calls;

int counted(int value) { return calls++, value; }
void wipe(void *object, size_t size) { memset(object, 0, size); }
void swap(void *a, void *b, size_t size) {
    double spare[8];
    memcpy(spare, a, size), memcpy(a, b, size), memcpy(b, spare, size);
}
void slide(int *to, const int *from, int count) { memmove(to, from, count * sizeof *to); }

int main(void) {
    int three = inputs[0], high = inputs[1], none = inputs[2];
    Tank tank = {1, {2, 3, 4.5}, 1}, other, row[3];
    assert(memcpy(&other, &tank, sizeof tank) == &other && other.levels[2] == 4.5 && other.flag);
    assert(memset(&tank, 0, sizeof(Tank)) == &tank && !tank.count && !tank.levels[2] && !tank.flag);
    swap(&tank, &other, sizeof tank);
    wipe(row, sizeof row);
    memcpy(&row[1], &tank, offsetof(Tank, levels) + sizeof tank.levels);
    assert(tank.count == 1 && !other.count && row[1].levels[2] == 4.5 && !row[1].flag && !row[2].count);

    int numbers[5] = {1, 2, 3, 4, 5}, grid[2][5];
    memset(grid, -1, sizeof grid);
    memcpy(grid[1], numbers + 1, counted(three) * sizeof *numbers);
    memcpy(numbers, grid, none), memset(numbers, 0, 0), memset((void *)&numbers[3], 1, sizeof(int));
    assert(grid[0][4] == -1 && grid[1][0] == 2 && grid[1][2] == 4 && grid[1][3] == -1 && calls == 1);
    assert(numbers[0] == 1 && numbers[3] == 0x01010101 && numbers[4] == 5);

    uint8_t bytes[3];
    int16_t halves[2];
    uint32_t words[2];
    int32_t signs[2];
    long long wide[2];
    bool flags[2];
    memset(bytes, high + 257, sizeof bytes), memset(halves, high, sizeof halves), memset(words, high, sizeof words);
    memset(wide, 0xFF, sizeof wide), memset(flags, true, sizeof flags), memcpy(signs, words, sizeof signs);
    assert(bytes[2] == 0x81 && halves[1] == -32640 && words[1] == 0x80808080 && signs[1] == -2139062144);
    assert(wide[1] == -1 && flags[1] == true);

    int past[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    assert(memmove(past + 1, past, 7 * sizeof *past) == past + 1 && past[1] == 1 && past[2] == 2 && past[7] == 7);
    memmove(past, past + 2, 6 * sizeof *past);
    assert(past[0] == 2 && past[2] == 4 && past[5] == 7 && past[6] == 6);
    memmove(past + 1, past, 3 * sizeof *past), memmove(past + 4, past + 5, 2 * sizeof *past);
    assert(past[1] == 2 && past[2] == 3 && past[3] == 4 && past[4] == 7 && past[5] == 6);
    slide(numbers + 1, past + 1, three), slide(numbers + 2, numbers + 1, three), slide(numbers + 1, numbers, none);
    assert(numbers[0] == 1 && numbers[1] == 2 && numbers[2] == 2 && numbers[3] == 3 && numbers[4] == 4);
    slide(numbers + 1, numbers + 2, three), memmove(row + 1, row, 2 * sizeof *row);
    assert(numbers[1] == 2 && numbers[2] == 3 && numbers[3] == 4 && !row[1].count && row[2].levels[2] == 4.5);
    return 0;
}
