// What the chips of the outpost tell each other. All three housings are on one network.
#pragma once

enum { ROOM_COUNT = 2 };

typedef struct {
    num temperature;
    bool is_heating;
} Room;

typedef struct {
    bool is_saving;         // from power.c: the batteries are low
    Room rooms[ROOM_COUNT]; // from heating.c
} Status;

typedef struct {
    num target; // from panel.c, in kelvin
} Controls;

// The status lives in the power chip. ic11.toml says which chips have a shorter way to it than its name.
#ifndef HUB
#define HUB named("StructureCircuitHousing", "Power")
#endif

shared(HUB) Status status;
shared(network(db, 0)) Controls controls;
