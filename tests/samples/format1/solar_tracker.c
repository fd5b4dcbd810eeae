// Points all solar panels at the sun, and at night turns them back to where it last rose.
// Lay the daylight sensor flat, facing up, where nothing shades it.
#include <ic11/control.h>

Device sensor = device(d0, "StructureDaylightSensor");
Group panels = all("StructureSolarPanel");
Group dual_panels = all("StructureSolarPanelDual");

// Depends on which way the sensor and the panels were built: try 0, 90, 180 and 270.
// `volatile const` makes it a define at the top of the IC10, which you can edit in the game.
volatile const num bearing_offset = 0;

void aim(Group group, num bearing, num elevation) {
    group.Horizontal = bearing + bearing_offset;
    group.Vertical = elevation;
}

void main(void) {
    bool was_day = true; // So that a start at noon is not taken for a sunrise.
    num sunrise_bearing = 0;
    while (true) {
        bool is_day = sensor.Activate;
        num bearing = sensor.Horizontal;
        num elevation = 90 - sensor.Vertical; // The sensor measures from straight up, a panel from the horizon.

        if (rising_edge(&was_day, is_day)) sunrise_bearing = bearing;
        if (!is_day) {
            bearing = sunrise_bearing;
            elevation = 0;
        }
        aim(panels, bearing, elevation);
        aim(dual_panels, bearing, elevation);
        yield();
    }
}
