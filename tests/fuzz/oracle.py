"""Asks gcc what programs do. Starting gcc costs more than compiling a program, so they are built in batches."""

import atexit
import contextlib
import math
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ic11_emulator.game.tables import CONSTANTS, ENUMS

from . import readings, world
from .listing import FAST_MATH, MAIN_FILE
from .translation import translate
from .world import Kind, Place, Trace

GCC = shutil.which("gcc")
WORLDS = (1, 2, 3)

_HERE = Path(__file__).parent
_FLAGS = ("-std=gnu17", "-O0", "-pipe", "-fno-builtin", "-fno-common", "-ffp-contract=off")
_LAYOUT = ("-mno-ms-bitfields",) * (sys.platform == "win32")
_HASTE = ("-ftrack-macro-expansion=0", "-fno-asynchronous-unwind-tables")
_ERRORS = ("implicit-function-declaration", "implicit-int", "int-conversion", "incompatible-pointer-types")
_CHECKS = (
    ("-Werror=return-type", "-Werror=uninitialized", "-Werror=maybe-uninitialized", "-Werror=sequence-point"),
    # The language defines `<<` on negative values, as gcc does.
    ("-fsanitize=undefined,float-cast-overflow", "-fno-sanitize=shift-base", "-fno-sanitize-recover=all"),
    ("-fsanitize=address", "-fno-sanitize-recover=all"),
)
_SECONDS = 60


class Undefined(Exception):
    """gcc refuses the program, or its run does something that the language leaves undefined."""


def run_programs(sources: Sequence[str], *, strict: bool = False) -> list[list[Trace]]:
    """Each program's trace in each world. `strict` builds with gcc's sanitizers, which takes several times as long."""
    if any("clear(db)" in source and "db.memory" not in source for source in sources):
        raise Undefined("clear(db) is an effect only in a program that names db.memory")
    return _build_and_run(sources, _strict_flags() if strict else ())


def _build_and_run(sources: Sequence[str], checks: tuple[str, ...]) -> list[list[Trace]]:
    folder = _runtime_folder()
    files = _files_for_gcc(sources)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    units = [name for name in files if name.endswith(".c")]
    flags = [*_FLAGS, *_LAYOUT, *_HASTE, *(f"-Werror={name}" for name in _ERRORS), *checks]
    _run([GCC, *flags, "-finstrument-functions", *units, "runtime.o", "-lm", "-pthread", "-o", "run.exe"], folder)
    runs = [_read_traces(_run([str(folder / "run.exe"), str(seed)], folder), seed) for seed in WORLDS]
    return [list(traces) for traces in zip(*runs, strict=True)]


def _files_for_gcc(sources: Sequence[str]) -> dict[str, str]:
    """Programs share a unit, but the files of one program never do, so it is the real linker that joins them."""
    files: dict[str, str] = {}
    for number, source in enumerate(sources):
        for name, text in translate(source, f"p{number}_").items():
            if name.endswith(".h"):
                files[f"p{number}_{name}"] = text
            else:
                files[name] = files.get(name, '#include "runtime.h"\n') + text + "\n"
        world_setup = "world_keep_finite(); " * (FAST_MATH in source)
        files[MAIN_FILE] += f"static void start{number}(void) {{ {world_setup}p{number}_main(); }}\n"
    starts = "".join(f"start{number}, " for number in range(len(sources)))
    files[MAIN_FILE] += f"void (*const programs[])(void) = {{{starts}0}};\n"
    return files


@cache
def _strict_flags() -> tuple[str, ...]:
    """MinGW has no sanitizers, and the one for addresses cannot start where virtual memory is limited."""
    flags: tuple[str, ...] = ()
    for check in _CHECKS:
        with contextlib.suppress(Undefined):
            _build_and_run(["void main(void) {}"], check)
            flags += check
    return flags


def _run(command: list[str], folder: Path) -> str:
    try:
        result = subprocess.run(command, cwd=folder, capture_output=True, timeout=_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise Undefined(f"no result in {_SECONDS} s") from None
    if result.returncode:
        lines = result.stderr.decode("utf-8", "replace").splitlines()
        raise Undefined(next((line for line in lines if "error" in line.lower()), f"exit code {result.returncode}"))
    return result.stdout.decode("ascii")


def _read_traces(output: str, seed: int) -> list[Trace]:
    traces = [Trace(seed)]
    for event, *fields in map(str.split, output.splitlines()):
        if event == "stop":
            traces[-1].steps, traces[-1].ending, traces[-1].tasks = int(fields[0]), fields[1], int(fields[2])
            if fields[1] == "undefined":
                raise Undefined("an assumption is false, or an operand would fault the chip")
            traces.append(Trace(seed))
            continue
        *place, pattern = map(int, fields)
        if event == "read":
            traces[-1].add_read(Place(*place))
        else:
            traces[-1].add_effect(Place(*place), *struct.unpack("d", struct.pack("q", pattern)))
    return traces[:-1]


@cache
def _runtime_folder() -> Path:
    """A folder of this process's own, with the runtime built in it."""
    folder = Path(tempfile.mkdtemp(prefix="ic11-fuzz-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name in ("runtime.h", "runtime.c", "scheduler.c"):
        shutil.copy(_HERE / name, folder)
    (folder / "constants.h").write_text(_constants(), encoding="utf-8")
    (folder / "pools.h").write_text(_pools(), encoding="utf-8")
    _run([GCC, *_FLAGS, "-c", "runtime.c"], folder)
    return folder


def _constants() -> str:
    names = ("RESERVED_CELLS", "HOUSING_CODE", "FIRST_ID_CODE", "LOOSE_ID_CODE", "CONNECTION_STEP", "NO_NAME")
    wholes = {
        **{kind.name: kind.value for kind in Kind},
        **{name.upper(): number for name, number in world.MODES.items()},
        **{name: getattr(world, name) for name in names},
        "FINITE_IF_DECLARED": ENUMS["LogicType"][readings.FINITE_IF_DECLARED],
        **{name: getattr(readings, name) for name in ("DECLARED_PIN", "LOOSE_PIN", "SLOT_COUNT", "CELL_COUNT")},
    }
    lines = [f"#define {name} ({number}LL)\n" for name, number in wholes.items()]
    lines += [f"#define {name} {CONSTANTS[name].hex()}\n" for name in ("pi", "tau", "deg2rad", "rad2deg", "rgas")]
    return "".join(lines) + f"#define IN_PLACE_OF_NAN {readings.IN_PLACE_OF_NAN}\n"


def _pools() -> str:
    def spell(pool: tuple[float, ...]) -> str:
        values = (
            value.hex() if math.isfinite(value) else str(value).upper().replace("INF", "INFINITY") for value in pool
        )
        return f"{{{len(pool)}, {{{', '.join(values)}}}}}"

    names = ("FLAG", "HASH", "POSITIVE", "SIGNED", "WILD", "FRACTION")
    lines = [f"static const Pool {name.lower()}_pool = {spell(getattr(readings, name))};" for name in names]
    for function, pools, numbers in (
        ("property_pool", readings.PROPERTIES, ENUMS["LogicType"]),
        ("slot_property_pool", readings.SLOT_PROPERTIES, ENUMS["LogicSlotType"]),
    ):
        lines.append(f"static const Pool *{function}(Whole logic) {{")
        for name, pool in pools.items():
            lines.append(f"if (logic == {numbers[name]}) {{ static const Pool pool = {spell(pool)}; return &pool; }}")
        lines.append("return &flag_pool; }\n")
    return "\n".join(lines)
