"""Feeds damaged files to everything that reads one. Each may refuse, but none may raise anything else, or hang."""

import atexit
import contextlib
import io
import re
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from ic11 import frontend
from ic11.cli.programs import ProgramLoader
from ic11.diagnostics import CompileError, Source, report
from ic11.ir.verifier import verify
from ic11.options import Options
from ic11_emulator.decoding import decode
from ic11_emulator.errors import SetupError
from ic11_emulator.game.tables import INSTRUCTIONS
from ic11_emulator.program.script import Script
from ic11_emulator.scenarios.checking import check
from ic11_emulator.scenarios.construction import ProgramFiles
from ic11_emulator.scenarios.scenario import read_scenario

from .generator import generate
from .listing import FILE
from .watchdog import Hang, deadline

_CORPUS = Path(__file__).with_name("corpus")
_SAMPLES = Path(__file__).parents[2] / "samples"
_SECONDS = 20
_MOST_TICKS = 10
_WORD = re.compile(rb'"[^"\n]*"|[\w.]+|\s+|.', re.DOTALL)
_NUMBERS = f"0 -1 1 6 255 512 0.5 1e308 1e999 -0.0 2147483648 9007199254740993 nan inf {'9' * 5000}"
_ODD_BYTES = (b"\0", b"\xff", b"\r", b"\\\n", *(each.encode() for each in "\ufeff\u201c\u00a0\u00b2\u0663\u2028\x1b"))

# Words to put into each kind of file, separated by spaces.
_C_WORDS = (
    "( ) [ ] { } ; , . -> * & = ? : ... ++ sizeof countof struct enum typedef static extern const volatile constexpr "
    "void int num bool Device Group unsigned union goto case default break continue return main NULL d0 db .On "
    '.slot[0] .memory[1] all( device( hash( str( asm( "" \' " /* // 0x 1e [] (void) (*) {0} Color. printf( yield 08 '
    "'\\x' 1/0"
)
_DIRECTIVE_WORDS = (
    "# ## defined __VA_ARGS__ __LINE__ __FILE__ ... ( ) , \\ < > << ? : && /0 ' \" /* // \n#define \n#undef \n#if "
    "\n#ifdef \n#ifndef \n#elif \n#else \n#endif \n#include \n#error \n#pragma \n#line"
)
_IC10_WORDS = " ".join(INSTRUCTIONS) + ' r0 rr0 r18 sp ra d0 dr0 db d0:1 db: : # $ $FF % %1_0 HASH(" STR(" ") On' * 5
_TOML_WORDS = '[ ] [[ ]] { } = , . " true [] {} "" [1] [[1]] 1979-05-27 [[expect]] [[change]] [pins] at set d0 db'

_scripts: dict[str, Script] = {}


class Target(NamedTuple):
    suffix: str
    example: Callable[[Random], bytes]
    words: str
    read: Callable[[bytes], bool]
    """Says whether the data was accepted."""


class Crash(NamedTuple):
    target: str
    seed: int
    data: bytes
    problem: str


class _Enough(Exception):
    """A scenario may rightly ask for a billion ticks."""


def _read_c(data: bytes) -> bool:
    try:
        program, warnings = frontend.translate([Source("fuzz.c", decode(data))], Options())
    except CompileError as error:
        report(error.diagnostics, io.StringIO())
        return False
    report(warnings, io.StringIO())
    verify(program)
    return True


def _read_ic10(data: bytes) -> bool:
    return _run_scenario((_CORPUS / "host.toml").read_bytes(), data)


def _read_scenario(data: bytes) -> bool:
    return _run_scenario(data, (_CORPUS / "instructions.ic10").read_bytes())


def _run_scenario(document: bytes, assembly: bytes) -> bool:
    """Runs the first ticks too, since most of an IC10 line is looked at only when it runs."""

    def limit_ticks() -> None:
        if scenario.base.ticks > _MOST_TICKS:
            raise _Enough

    folder = _workshop()
    (folder / "fuzz.toml").write_bytes(document)
    (folder / "fuzz.ic10").write_bytes(assembly)
    try:
        with contextlib.redirect_stderr(io.StringIO()), contextlib.suppress(_Enough):
            scenario = read_scenario(folder / "fuzz.toml", _load)
            for failure in check(scenario, limit_ticks):
                print(failure, file=sys.stderr)
    except (SetupError, CompileError):
        return False
    return True


@cache
def _workshop() -> Path:
    """A folder of this process's own, with the programs that the scenarios name."""
    folder = Path(tempfile.mkdtemp(prefix="ic11-fuzz-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    shutil.copytree(_SAMPLES, folder, dirs_exist_ok=True)
    return folder


def _load(files: ProgramFiles) -> Script:
    """The samples never change, so each is compiled once."""
    key = repr(files)
    if key not in _scripts or "fuzz." in key:
        _scripts[key] = ProgramLoader(Options(level="0", verify=False), exact=False)(files)
    return _scripts[key]


@cache
def _names_of(folder: Path, pattern: str) -> list[str]:
    return sorted(path.name for path in folder.glob(pattern))


def _files(pattern: str, *folders: Path) -> Callable[[Random], bytes]:
    return lambda random: random.choice(
        [folder / name for folder in folders for name in _names_of(folder, pattern)]
    ).read_bytes()


def _c_program(random: Random) -> bytes:
    if random.random() < 0.6 and FILE not in (source := generate(random.getrandbits(32))):
        return source.encode()
    return _files("*.c", _SAMPLES, _CORPUS)(random)


TARGETS = {
    "preprocessor": Target(".c", _files("macros.c", _CORPUS), _DIRECTIVE_WORDS, _read_c),
    "parser": Target(".c", _c_program, _C_WORDS, _read_c),
    "loader": Target(".ic10", _files("*.ic10", _CORPUS), _IC10_WORDS, _read_ic10),
    "scenario": Target(".toml", _files("*.toml", _SAMPLES, _CORPUS), _TOML_WORDS, _read_scenario),
}


def mutate(data: bytes, words: Sequence[str], random: Random) -> bytes:
    """Most changes put one word in the place of a similar one, which gets past the syntax to the checks behind it."""
    for _ in range(random.choice((1, 1, 1, 2, 3, 6))):
        pieces = _WORD.findall(data) or [b" "]
        visible = [at for at, piece in enumerate(pieces) if not piece.isspace()] or [0]
        at, other = random.choice(visible), random.choice(visible)
        match random.choice(("similar",) * 6 + ("word", "word", "insert", "delete", "lines", "repeat", "cut", "byte")):
            case "similar" if pieces[at][:1].isdigit():
                pieces[at] = random.choice(_NUMBERS.split()).encode()
            case "similar":
                pieces[at] = random.choice([each for each in pieces if _class_of(each) == _class_of(pieces[at])])
            case "word":
                pieces[at] = random.choice(words).encode()
            case "insert":
                pieces.insert(at, b" %s " % random.choice(words).encode())
            case "delete":
                del pieces[at : at + random.choice((1, 1, 2, 5, 20))]
            case "lines":
                pieces = data.splitlines(keepends=True) or [b"\n"]
                line = random.choice(pieces)
                if random.random() < 0.5:
                    pieces.remove(line)
                pieces.insert(random.randint(0, len(pieces)), line)
            case "repeat":
                pieces[at:at] = pieces[other : other + random.randint(1, 4)] * random.choice((1, 2, 50, 1500))
            case "cut":
                del pieces[at:]
            case "byte":
                middle = random.randint(0, len(pieces[at]))
                pieces[at] = pieces[at][:middle] + random.choice(_ODD_BYTES) + pieces[at][middle:]
        data = b"".join(pieces)
    return data


def _class_of(piece: bytes) -> tuple[bool, ...]:
    return piece[:1].isalnum(), piece[:1].isupper(), piece[:1] == b'"', piece.isspace(), piece in b"()[]{};,"


def problem_of(target: Target, data: bytes, seconds: float = _SECONDS) -> str | None:
    """The exception and where it was raised, if reading the data ends in one that no user should see."""
    try:
        with deadline(seconds):
            target.read(data)
    except Hang:
        return "hang"
    except Exception as error:
        cause = error.__cause__ or error
        frames = traceback.extract_tb(cause.__traceback__)
        frame = next((each for each in reversed(frames) if "ic11" in each.filename), frames[-1])
        where = "" if isinstance(cause, RecursionError) else f" at {Path(frame.filename).name}:{frame.lineno}"
        return type(cause).__name__ + where
    return None


def run_mutations(name: str, seeds: Sequence[int]) -> list[Crash]:
    target, crashes = TARGETS[name], []
    for seed in seeds:
        random = Random(f"{name} {seed}")
        data = mutate(target.example(random), target.words.split(" "), random)
        if problem := problem_of(target, data):
            crashes.append(Crash(name, seed, data, problem))
    return crashes


def reduce_crash(crash: Crash) -> Crash:
    """Drops ever shorter runs of lines."""
    lines = crash.data.splitlines(keepends=True)
    size = len(lines) // 2 if crash.problem != "hang" else 0
    while size:
        for start in reversed(range(0, len(lines), size)):
            candidate = lines[:start] + lines[start + size :]
            if problem_of(TARGETS[crash.target], b"".join(candidate)) == crash.problem:
                lines = candidate
        size //= 2
    return crash._replace(data=b"".join(lines))
