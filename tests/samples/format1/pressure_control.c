// Holds a pipe at a steady pressure while machines draw from it, with a PID controller on the pump that feeds it.
// To tune it, raise `proportional` until the pressure starts to swing and halve it, then raise `integral` until the
// remaining error goes away fast enough.
#include <ic11/control.h>

Device pump = device(d0, "StructureVolumePump");
Device pipe = device(d1, "StructurePipeAnalysizer"); // The game spells it so.

// `volatile const` makes it a define at the top of the IC10, which you can edit in the game.
volatile const num target = 500; // kPa

Pid controller = {.proportional = 0.05, .integral = 0.004, .derivative = 0.02, .low = 0, .high = 10};

void main(void) {
    while (true) {
        num litres = pid_update(&controller, target, pipe.Pressure);
        pump.Setting = litres;
        pump.On = litres > 0;
        yield();
    }
}
