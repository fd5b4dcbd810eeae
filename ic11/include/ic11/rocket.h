// Words in the 64 cells of a rocket's avionics, "StructureRocketAvionics". In each tick it lists the mining sites that
// branch off the rocket's place on the map, or, if there is none, the one that the rocket is at:
//     num site = rocket_site(avionics, 0);
//     if (rocket_operation(site) == ROCKET_CHILD_RESOURCE_SITE && rocket_richness(site) > 5) ...
// Bits 0-7 of a word hold the operation.
#pragma once
#include <ic11.h>
#include <ic11/field.h>

// The operations, for which IC10 has no names. A site is a survey site until it has 100 survey points.
enum {
    ROCKET_STACK_POINTER = 1,
    ROCKET_JUMP,
    ROCKET_RESOURCE_SITE,
    ROCKET_SURVEY_SITE,
    ROCKET_CHILD_RESOURCE_SITE,
    ROCKET_CHILD_SURVEY_SITE,
};

// The flags of rocket_deposit.
enum { DEPOSIT_ORE = 1, DEPOSIT_REAGENT_MIX = 2, DEPOSIT_ICE = 4, DEPOSIT_JUNK = 8, DEPOSIT_GAS = 16 };

// Cells 0 to 53 run as a printer's do, but a jump is their only instruction. An address above 53 counts as 53.
#define rocket_jump(address) (ROCKET_JUMP + __ic11_field(address, 8, 16, "address"))
#define rocket_pointer(avionics) __ic11_unsigned_at((avionics).memory[63], 8, 16)

// The words of sites 0 to 7. The unused ones are 0.
#define rocket_site(avionics, index) ((avionics).memory[54 + (index)])

#define rocket_operation(word) __ic11_unsigned_at(word, 0, 8)
#define rocket_deposit(word) __ic11_unsigned_at(word, 8, 8)

// Of a survey site.
#define rocket_survey_points(word) __ic11_unsigned_at(word, 16, 16)

// Of a resource site. Each is from 0 to 10, rounded down to one of 255 steps.
#define rocket_density(word) (__ic11_unsigned_at(word, 16, 8) / 25.5)
#define rocket_richness(word) (__ic11_unsigned_at(word, 24, 8) / 25.5)
#define rocket_size(word) (__ic11_unsigned_at(word, 32, 8) / 25.5)
