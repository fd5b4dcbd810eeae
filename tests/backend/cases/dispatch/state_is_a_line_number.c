// shows: ^j (r\d+|sp)$
enum { FILL, HEAT, DRAIN, REST } state;

void main(void) {
    while (true) {
        switch (state) {
        case FILL: d0.On = 1; if (d3.Pressure > 90) state = HEAT; break;
        case HEAT: d1.Lock = 1; d1.On = 1; if (d3.Temperature > 500) state = DRAIN; break;
        case DRAIN: d2.Open = d1.On; if (d3.TotalMoles < 1) state = REST; break;
        case REST: sleep(5); state = FILL; break;
        }
        yield();
    }
}
