// A pointer that passes through an array in registers may still be compared with NULL.
void main(void) {
    num table1[2] = {1};
    num *row1[2] = {table1};
    sleep(row1[abs((int)(num)reagent_item(d0, 1)) % 2] != 0);
}
