"""The grammar of the command line."""

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from ic11.diagnostics import WARNINGS, suggest
from ic11.options import Options

DEFAULT_TICKS = 20

_DEFAULTS = Options()
_SWITCHES = (
    ("--no-verify", "verify", "do not check the output by running it beside the source"),
    ("--no-expr-opt", "fold_expressions", "do not fold constant expressions"),
    ("--no-jump-opt", "optimize_jumps", "do not thread jumps or merge blocks"),
    ("--no-var-opt", "propagate_variables", "do not propagate copies and variables"),
    ("--no-device-aliases", "device_aliases", "do not give named pins an alias line"),
    ("--no-compute-hashes", "compute_hashes", 'keep HASH("...") in the output'),
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"ic11: error: {message}\nSee '{self.prog} --help'.\n")


class _Version(argparse.Action):
    """Looks the versions up only when asked, since that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        from ic11_emulator.tables import GAME_VERSION

        print(f"ic11 {version('ic11')}, for Stationeers {GAME_VERSION}")
        parser.exit()


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """The arguments, with the subcommand's name as `command`. Exits after `--help` or a mistake."""
    parser = _Parser(
        prog="ic11",
        description="A C compiler and an emulator for the IC10 chips of Stationeers.",
        epilog="Start with 'ic11 compile FILE.c'. 'ic11 COMMAND --help' lists a command's options.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version of ic11 and of its game tables")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    commands: dict[str, argparse.ArgumentParser] = {}
    for name, summary, operands, add_arguments in (
        ("compile", "compile C to IC10", "FILE...", _add_compile),
        ("run", "run a C or IC10 program in the emulator", "FILE...", _add_run),
        ("test", "run scenario files and check their expectations", "[PATH...]", _add_test),
    ):
        usage = f"ic11 {name} [OPTION...] {operands}"
        commands[name] = subparsers.add_parser(name, help=summary, description=summary, usage=usage, allow_abbrev=False)
        add_arguments(commands[name])
        _add_compiler_options(commands[name])
    if not argv:
        parser.exit(2, parser.format_help())
    if argv[0] not in commands:
        if Path(argv[0]).suffix in (".c", ".ic10"):
            parser.error(f"a command comes first, as in 'ic11 compile {argv[0]}' or 'ic11 run {argv[0]}'")
        return parser.parse_args(argv)
    # Files may stand between options, which argparse allows only without subparsers.
    return commands[argv[0]].parse_intermixed_args(argv[1:], argparse.Namespace(command=argv[0]))


def compiler_options(arguments: argparse.Namespace) -> Options:
    """The options that every subcommand shares."""
    names = ("level", "fast_math", "host", "reserve", "emit_labels", "max_lines", "max_bytes")
    return Options(
        defines=dict(arguments.defines),
        include_paths=tuple(arguments.include_paths),
        disabled_warnings=frozenset(word[3:] for word in arguments.warnings if word.startswith("no-")),
        warnings_are_errors="error" in arguments.warnings,
        **{name: getattr(arguments, name) for name in (*names, *(name for _, name, _ in _SWITCHES))},
    )


def _number(least: int, most: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", text) or int(text) < least or (most is not None and int(text) > most):
            bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
            raise argparse.ArgumentTypeError(f"expected a whole number {bounds}, not '{text}'")
        return int(text)

    return parse


def _define(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not re.fullmatch(r"[A-Za-z_]\w*(\(.*\))?", name):
        raise argparse.ArgumentTypeError(f"expected NAME or NAME=VALUE, not '{text}'")
    return name, value if equals else "1"


def _warning(text: str) -> str:
    """What follows `-W`. Every warning is on already, so `-Wall` and `-WNAME` are accepted and change nothing."""
    name = text.removeprefix("no-")
    if text not in ("error", "all") and name not in WARNINGS:
        raise argparse.ArgumentTypeError(f"there is no warning '{name}'{suggest(name, WARNINGS)}")
    return text


def _add_compile(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="the C files of one program; - is standard input")
    add("-o", "--output", metavar="OUT", help="write to this file instead of standard output")
    add("--emit", choices=("ic10", "ast", "ir"), default="ic10", help="print an earlier stage instead of IC10")


def _add_run(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="the C files of one program, or an .ic10 file; - is standard input")
    add("--ticks", type=_number(0), metavar="N", help=f"how many ticks of half a second (default {DEFAULT_TICKS})")
    add(
        "--set",
        action="append",
        default=[],
        metavar="PLACE=VALUE",
        help="such as d0.Temperature=280; add @TICK to set it later",
    )
    add("--scenario", type=Path, metavar="TOML", help="take the base and its changes from a scenario file")
    add("--seed", type=_number(0), metavar="N", help="the seed of rand (default 0)")
    add("--trace", action="store_true", help="show each line that runs, beside its C line")
    add("--profile", action="store_true", help="count cycles by C line and function")
    add("--plot", action="append", default=[], metavar="PLACE", help="draw a value over time")
    add("--json", action="store_true", help="print one JSON object and nothing else")


def _add_test(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="scenario files, or folders to search (default: .)")
    add("--junit", type=Path, metavar="XML", help="also write a JUnit report")
    add("--seed", type=_number(0), metavar="N", help="the seed of rand, instead of each scenario's")


def _add_compiler_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("compiler options").add_argument
    add(
        "-O",
        dest="level",
        choices=("0", "2", "z"),
        default=_DEFAULTS.level,
        help="-O0 does not optimise, -O2 is the default, and -Oz searches longer for fewer lines",
    )
    add("--fast-math", action="store_true", help="assume no NaN or infinity, and reassociate arithmetic")
    add("-D", dest="defines", action="append", type=_define, default=[], metavar="NAME[=VALUE]", help="define a macro")
    add("-I", dest="include_paths", action="append", type=Path, default=[], metavar="DIR", help="look here for headers")
    add(
        "-W",
        dest="warnings",
        action="append",
        type=_warning,
        default=[],
        metavar="WARNING",
        help="-Wno-NAME silences a warning, and -Werror refuses a program that has any",
    )
    add("--host", choices=("housing", "device"), help="where the chip sits (default: taken from the program)")
    add(
        "--reserve",
        type=_number(0, 512),
        default=_DEFAULTS.reserve,
        metavar="N",
        help="stack cells left to a program that names db.memory (default %(default)s)",
    )
    for flag, default in (("lines", _DEFAULTS.max_lines), ("bytes", _DEFAULTS.max_bytes)):
        summary = f"the most {flag} that the editor takes (default {default})"
        add(f"--max-{flag}", type=_number(1), default=default, metavar="N", help=summary)
    add("--emit-labels", action="store_true", help="keep labels instead of line numbers")
    for flag, name, summary in _SWITCHES:
        add(flag, dest=name, action="store_false", help=summary)
