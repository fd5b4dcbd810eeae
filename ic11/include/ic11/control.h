// Building blocks for control loops.
#pragma once
#include <ic11.h>

// True once `value` falls below `low`, and until it reaches `high`: when to heat, fill or charge.
// `was_on` is the last result. A NaN gives false.
static inline bool hysteresis_below(bool was_on, num value, num low, num high) {
    return value < (was_on ? high : low);
}

// True once `value` rises above `high`, and until it is down to `low`: when to cool or drain.
// `was_on` is the last result. A NaN gives false.
static inline bool hysteresis_above(bool was_on, num value, num low, num high) {
    return value > (was_on ? low : high);
}

// True only for the call in which `signal` turns true, such as the start of a button press.
// Give each signal its own `previous`.
static inline bool rising_edge(bool *previous, bool signal) {
    bool rose = signal > *previous;
    *previous = signal;
    return rose;
}

// A PID controller. Set the gains and the limits by name, and leave the rest zero:
//     Pid pid = {.proportional = 0.5, .integral = 0.01, .low = 0, .high = 10};
typedef struct {
    num proportional, integral, derivative; // Gains. The unit of time is one call of pid_update.
    num low, high;                          // The limits of the output.

    num accumulated, previous;
    bool has_previous;
} Pid;

// The output that moves `measured` towards `target`. Call it at a steady rate, such as once a tick.
// If either is NaN, as the average of no sensors is, the controller keeps its state and gives the output nearest 0.
static inline num pid_update(Pid *pid, num target, num measured) {
    // fmin and fmax, because a program may well define a clamp of its own, which would replace the builtin here too.
    num error = target - measured;
    if (isnan(error)) return fmin(fmax(0, pid->low), pid->high);

    // Limited, so that a long time at full output does not end in a long overshoot.
    pid->accumulated = fmin(fmax(pid->accumulated + pid->integral * error, pid->low), pid->high);
    num output = pid->proportional * error + pid->accumulated;

    // From the measurement and not the error, so that a new target gives no kick.
    if (pid->derivative != 0 && pid->has_previous) output -= pid->derivative * (measured - pid->previous);
    pid->previous = measured;
    pid->has_previous = true;
    return fmin(fmax(output, pid->low), pid->high);
}
