void heat(bool on) { d1.On = on; }
