// options: {"max_lines": 5, "max_bytes": 60}
// shows: ^alias sensor d0$
// lacks: heater|Temperature
Device sensor = d0, heater = d1;

void main(void) {
    while (true) {
        heater.On = sensor.Temperature;
        yield();
    }
}
