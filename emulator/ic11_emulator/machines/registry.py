"""Which rules each prefab follows."""

from collections.abc import Mapping

from ic11_emulator.equipment.device import Device
from ic11_emulator.machines import controls
from ic11_emulator.machines.gas import climate, filtration, gauges, openings, pumps, tanks
from ic11_emulator.machines.items import furnaces, harvies, printers, sorters, stackers, trays, vending
from ic11_emulator.machines.machine import Machine
from ic11_emulator.machines.power import batteries, generators, solar

_KINDS: tuple[type[Machine], ...] = (
    batteries.Battery,
    batteries.Transformer,
    generators.SolidFuelGenerator,
    solar.DaylightSensor,
    solar.FixedPanel,
    solar.SolarPanel,
    controls.Button,
    controls.Dial,
    climate.AirConditioner,
    climate.WallCooler,
    climate.WallHeater,
    filtration.Filtration,
    gauges.GasSensor,
    gauges.PipeAnalyzer,
    pumps.BackPressureRegulator,
    pumps.Mixer,
    pumps.Pump,
    pumps.Regulator,
    pumps.TurboPump,
    pumps.Valve,
    tanks.Tank,
    openings.ActiveVent,
    openings.Door,
    openings.PassiveVent,
    furnaces.AdvancedFurnace,
    furnaces.Furnace,
    harvies.Harvie,
    printers.Printer,
    sorters.LogicSorter,
    sorters.Sorter,
    stackers.Stacker,
    trays.Tray,
    vending.RefrigeratedVendingMachine,
    vending.VendingMachine,
)

MACHINES: Mapping[str, type[Machine]] = {prefab: kind for kind in _KINDS for prefab in kind.PREFABS}


def kind_of(device: Device) -> type[Machine] | None:
    """None for what follows no rules: an item, a mirror, or a prefab that the tables lack."""
    is_structure = not device.permissive and device.prefab is not None and device.prefab.item is None
    return MACHINES.get(device.prefab_name or "", Machine if is_structure else None)
