"""The autolathe and the other printers."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import attrs

from ic11_emulator.equipment.chutes import new_item, prefab_of
from ic11_emulator.equipment.part import part, quantity
from ic11_emulator.equipment.spaces import LARGEST, Room
from ic11_emulator.game.arithmetic import game_hash, single, truncated_integer
from ic11_emulator.game.catalogue import entry_of, recipes_of
from ic11_emulator.game.limits import TICK_SECONDS
from ic11_emulator.game.tables import INGOTS_IN_A_STACK, REAGENTS, ingots, prefab_with_hash
from ic11_emulator.machines.items.alloys import SLAG
from ic11_emulator.machines.items.handler import EXPORT, IMPORT, Handler
from ic11_emulator.machines.items.printer_stack import PrinterStack
from ic11_emulator.machines.machine import port

_TIERS = ("One", "Two")
_UNTITLED = {"StructureTerraformingManufactory": "Terraforming Manufactory"}
"""The catalogue has recipes under this name, and no entry for the prefab."""
_REAGENTS = {name: game_hash(name) for name in REAGENTS}
_PATIENCE_TICKS = 2 / TICK_SECONDS
"""How long it waits for a full chute."""
_SPARK_TICKS = 2
_HEAT_SHARE = 0.25
"""Of a tick's energy, which each spark brings."""


class _Recipe(NamedTuple):
    product: str
    joules: float
    reagents: Mapping[int, float]
    """In the game's order."""


@cache
def _recipes(printer: str, tier: int) -> Mapping[int, _Recipe]:
    title = entry_of(printer).title or _UNTITLED[printer]
    return {
        game_hash(name): _Recipe(
            name, cost["Energy"], {game_hash(reagent): float(cost[reagent]) for reagent in REAGENTS if reagent in cost}
        )
        for word in _TIERS[:tier]
        for name, cost in recipes_of(f"{title} (Tier {word})").items()
    }


@part
class Printer(Handler):
    """While `Activate` is 1 it makes the selected recipe again and again. It takes ingots in without power."""

    INSTRUCTIONS = "PrinterInstruction"
    PREFABS = (
        "StructureAutolathe",
        "StructureElectronicsPrinter",
        "StructureHydraulicPipeBender",
        "StructureRocketManufactory",
        "StructureSecurityPrinter",
        "StructureTerraformingManufactory",
        "StructureToolManufactory",
    )

    room: Room | None = port(needed=False)
    tier: float = quantity(1.0, 1.0, len(_TIERS))
    print_ticks: float = quantity(10.0, 1.0, LARGEST, "time")
    """For one item."""
    _stack: PrinterStack = attrs.field(init=False)
    _selected: _Recipe | None = attrs.field(default=None, init=False)
    _making: _Recipe | None = attrs.field(default=None, init=False)
    _refused: int = attrs.field(default=0, init=False)
    """The last product that it was asked for and cannot make."""
    _progress: int = attrs.field(default=0, init=False)
    _blocked: int = attrs.field(default=0, init=False)
    _busy: int = attrs.field(default=0, init=False)
    """The ticks spent on this item, before a full chute, and on the whole run."""
    _percent: int = attrs.field(default=0, init=False)
    _joules: float = attrs.field(default=0.0, init=False)

    def set_up(self) -> None:
        super().set_up()
        self._stack = PrinterStack(self)
        self.readings["Reagents"] = lambda: single(sum(self._contents.values()))
        self.readings["CompletionRatio"] = lambda: single(self._percent / 100)
        self.readings["RecipeHash"] = self._recipe_hash

    @property
    def _contents(self) -> dict[int, float]:
        return self.device.reagents["Contents"]

    def draw(self) -> float:
        return self.watts + self._joules

    def land(self, name: str, value: float) -> None:
        if name != "RecipeHash":
            super().land(name, value)
        elif not self.select(truncated_integer(value)):
            self._stack.skip_order()

    def hold(self, name: str, value: float) -> None:
        if name == "RecipeHash":
            self.select(truncated_integer(value))
        super().hold(name, value)

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        if self._refused:
            product = prefab_with_hash(self._refused)
            yield f"{self.key} was asked for {product.name if product else self._refused}, which it cannot make"
        if self.is_placed and self._selected and (short := self.shortages()):
            lacks = ", ".join(f"{short[each]:g} {name}" for name, each in _REAGENTS.items() if each in short)
            yield f"{self.key} lacks {lacks} for {self._selected.product}"

    def clear_memory(self) -> None:
        """The order is dropped, but `Activate` stays as it is."""
        super().clear_memory()
        self._stack.reset()

    def read_reagent(self, mode: str, reagent: int) -> float:
        if mode == "Contents" or self._selected is None:
            return 0.0
        return (self._selected.reagents if mode == "Recipe" else self.shortages()).get(reagent, 0.0)

    def select(self, product: int) -> bool:
        """Tells whether it can make that."""
        recipe = _recipes(self.device.prefab_name or "", int(self.tier)).get(product)
        if recipe is None:
            self._refused = product or self._refused
        else:
            self._selected = recipe
            self.device.values.pop("RecipeHash", None)
        return recipe is not None

    def shortages(self, recipe: _Recipe | None = None) -> Mapping[int, float]:
        """What it lacks for one item, by default of the selected recipe."""
        recipe = recipe or self._selected
        amounts = (
            (each, cost, self._contents.get(each, 0.0)) for each, cost in (recipe.reagents if recipe else {}).items()
        )
        return {reagent: cost - held for reagent, cost, held in amounts if not held >= cost}

    def has_reagents(self) -> bool:
        return any(amount > 0 for amount in self._contents.values())

    def eject(self, reagent: int) -> bool:
        """Send out a stack of ingots, and lose any fraction. Tells whether it had any of that reagent."""
        held, ingot = self._contents.get(reagent, 0.0), ingots().get(reagent)
        if not held > 0:
            return False
        amount = min(held, INGOTS_IN_A_STACK)
        self._contents[reagent] -= amount
        if amount >= 1:
            self.put(EXPORT, new_item(self.site, ingot.name if ingot else SLAG, float(int(amount))))
        return True

    def handle(self) -> None:
        self._joules = 0.0
        if item := self.ready(IMPORT):
            prefab = prefab_of(item)
            if prefab and prefab.item and prefab.item.kind == "Ingot":  # Anything else blocks the entrance.
                for name, amount in prefab.item.reagents.items():
                    held = self._contents.get(game_hash(name), 0.0)
                    self._contents[game_hash(name)] = held + amount * item.read("Quantity")
                self.take(IMPORT)
        if not self.is_working:
            if self._making:
                self._stop()
        elif self.device.read("Activate"):
            self._print()
        else:
            self._making = None
            if not self.is_free(EXPORT):
                return
            if self.device.read("Open") and self.has_reagents():
                self._empty()
            else:
                self._stack.take_turn()

    def _recipe_hash(self) -> float:
        recipe = (self.device.read("Activate") and self._making) or self._selected
        return float(game_hash(recipe.product)) if recipe else 0.0

    def _empty(self) -> None:
        reagent = next((each for each in reversed(_REAGENTS.values()) if self._contents.get(each, 0.0) >= 1), None)
        if reagent is None:
            self._contents.clear()
        else:
            self.eject(reagent)

    def _print(self) -> None:
        if not self.is_free(EXPORT):
            return
        if self._making is None:
            self._making, self._progress, self._blocked, self._busy = self._selected, 0, 0, 0
        recipe = self._making
        if recipe is None or (not self._progress and recipe != self._selected):
            self._stop()
        elif not self._progress and self.export and not self.export.has_room:
            self._blocked += 1
            if self._blocked > _PATIENCE_TICKS:
                self._stop()
        else:
            self._advance(recipe)

    def _advance(self, recipe: _Recipe) -> None:
        self._progress += 1
        self._busy += 1
        self._percent = int(min(100 * self._progress / self.print_ticks, 100))
        self._joules = recipe.joules / self.print_ticks
        if self.room and self._busy % _SPARK_TICKS == 0:
            self.room.volume.heat(self._joules * _HEAT_SHARE)
            self.room.volume.is_sparked = True
        if self._progress >= self.print_ticks:
            self._progress = self._blocked = 0
            self._finish(recipe)

    def _finish(self, recipe: _Recipe) -> None:
        """Only now does it look at its reagents."""
        if self.shortages(recipe):
            self._stop()
            return
        for reagent, cost in recipe.reagents.items():
            self._contents[reagent] -= cost
        self.put(EXPORT, new_item(self.site, recipe.product))
        if self._stack.count_product() or self.shortages(recipe):
            self._stop()

    def _stop(self) -> None:
        self._making, self.device.values["Activate"] = None, 0.0
