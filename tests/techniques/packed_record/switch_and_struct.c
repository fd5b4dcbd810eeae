// Lines: 17
typedef struct { int kelvin, kilopascals, seconds; } Recipe;

Recipe recipe_for(int ore) {
    switch (ore) {
    case hash("ItemIronOre"): return (Recipe){800, 101, 20};
    case hash("ItemGoldOre"): return (Recipe){601, 120, 35};
    case hash("ItemLeadOre"): return (Recipe){300, 150, 12};
    case hash("ItemNickelOre"): return (Recipe){803, 131, 41};
    default: return (Recipe){293, 0, 1};
    }
}

void main(void) {
    while (true) {
        Recipe recipe = recipe_for(d0.slot[0].OccupantHash);
        d1.Setting = recipe.kelvin;
        d2.Setting = recipe.kilopascals;
        d3.Setting = recipe.seconds;
        yield();
    }
}
