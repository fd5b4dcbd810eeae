// Numbers as text, for a display whose Mode is DisplayMode.String:
//     display.Setting = text_join(text_of_number(celsius, 1), str("C"));
// A text is a number, as str() gives it: up to 6 characters of 8 bits, the first one highest. 0 is the empty text.
#pragma once
#include <ic11.h>

// "------". It stands for what needs more than 6 characters, and for NaN.
#define TEXT_TOO_LONG 0x2D2D2D2D2D2DLL

static inline long long __ic11_fit_text(num text) {
    return text < 0x1000000000000LL ? (long long)text : TEXT_TOO_LONG;
}

// `whole` in at least so many digits, of which the last `decimals` follow a point.
static inline long long __ic11_text_of(num whole, int digits, int decimals) {
    num text = 0, place = 1, rest = fabs(whole);
    int count = 0;
    do {
        text += ('0' + fmod(rest, 10)) * place;
        place *= 256;
        rest = floor(rest / 10);
        count++;
        if (decimals > 0 && count == decimals) {
            text += '.' * place;
            place *= 256;
        }
    } while ((rest > 0 || count < digits) && count < 7); // A seventh digit is enough to be too long.
    if (whole < 0) text += '-' * place;
    return __ic11_fit_text(text);
}

// With so many digits after the point, as printf's "%.1f" has one. A half rounds away from zero.
static inline long long text_of_number(num value, int decimals) {
    return __ic11_text_of(trunc(value * pow(10, decimals) + (value < 0 ? -0.5 : 0.5)), decimals + 1, decimals);
}

// The whole part, with zeros in front up to so many digits, as for the minutes of a clock.
static inline long long text_of_digits(num value, int digits) {
    return __ic11_text_of(trunc(value), digits, 0);
}

// One text after another.
static inline long long text_join(long long first, long long second) {
    num place = 1;
    while (place <= second) place *= 256;
    return __ic11_fit_text(first * place + second);
}
