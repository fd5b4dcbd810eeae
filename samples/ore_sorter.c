// Programs two logic sorters on the chute from your mine. The first picks out ice, and the second the ores in the
// table. What a sorter picks out leaves by its Export 2, so chute the first one's other export into the second.
// The sorters then work by themselves, so the program ends and the chip is free for another job.
// What a sorter picks out leaves by its Export 2, and the rest by its Export.
#include <ic11/sorter.h>

Device ice_sorter = device(d0, "StructureLogicSorter");
Device ore_sorter = device(d1, "StructureLogicSorter");

const int ores[] = {
    hash("ItemIronOre"),   hash("ItemCopperOre"), hash("ItemGoldOre"), hash("ItemSiliconOre"),
    hash("ItemSilverOre"), hash("ItemNickelOre"), hash("ItemLeadOre"),
};

void reset(Device sorter) {
    clear(sorter); // Instructions from an earlier program would still match.
    sorter.Mode = SORTER_MATCH_ANY;
}

void main(void) {
    reset(ice_sorter);
    ice_sorter.memory[0] = sorter_compare_sorting_class(ConditionOperation.Equals, SortingClass.Ices);

    reset(ore_sorter);
    for (int i = 0; i < countof(ores); i++) ore_sorter.memory[i] = sorter_prefab_equals(ores[i]);

    ice_sorter.On = true;
    ore_sorter.On = true;
}
