// Devices measure temperature in kelvin. These are macros, so that they can initialise a global.
#pragma once

#define from_celsius(degrees) ((degrees) + 273.15)
#define to_celsius(kelvin) ((kelvin) - 273.15)
