// Lines: 6
bool wants_heat(bool is_heating, num t) { return t < 290 || (is_heating && !(t > 296)); }

void main(void) {
    for (bool on = false;; yield()) d1.On = on = wants_heat(on, d0.Temperature);
}
