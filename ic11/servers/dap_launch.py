"""The arguments of `launch`."""

from typing import NamedTuple, TypeVar

from ic11.servers.dap_wire import Json
from ic11_emulator.equipment.units import read_ticks
from ic11_emulator.errors import SetupError

_Given = TypeVar("_Given")


class Launch(NamedTuple):
    """What the editor asks to debug."""

    program: list[str]
    scenario: str | None
    chip: str | None
    optimize: bool
    ticks: int | None
    seed: int | None


def read_launch(arguments: Json) -> Launch:
    def given(key: str, kind: type[_Given], wording: str) -> _Given | None:
        value = arguments.get(key)
        if value is not None and (type(value) is not kind or (isinstance(value, int) and value < 0)):
            raise SetupError(f"'{key}' of the launch configuration must be {wording}")
        return value

    program = arguments.get("program") or []
    files = program if isinstance(program, list) else [program]
    if not all(isinstance(name, str) for name in files):
        raise SetupError("'program' of the launch configuration must be a path, or a list of them")
    ticks = arguments.get("ticks")
    return Launch(
        files,
        given("scenario", str, "a path"),
        given("chip", str, "a name"),
        bool(given("optimize", bool, "true or false")),
        read_ticks(ticks)
        if isinstance(ticks, str) and read_ticks(ticks)
        else given("ticks", int, 'a whole number, or a time such as "2 min"'),
        given("seed", int, "a whole number"),
    )
