"""The grammar of the command line."""

import argparse
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import attrs

from ic11.cli.terminal.sources import expand_wildcards
from ic11.cli.terminal.streams import printable
from ic11.diagnostics import WARNINGS, suggest
from ic11.options import MACRO_HEAD, Options
from ic11_emulator.errors import SetupError
from ic11_emulator.game.limits import STACK_SIZE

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
        self.exit(2, f"ic11: error: {printable(message)}\nSee '{self.prog} --help'.\n")


class _Version(argparse.Action):
    """Looks the versions up only when asked, since that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        from ic11_emulator.game.tables import GAME_VERSION, prefab_version

        print(f"ic11 {version('ic11')}, for Stationeers {GAME_VERSION} (prefabs as of {prefab_version()})")
        parser.exit()


class _ListWarnings(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        width = max(map(len, WARNINGS))
        print("\n".join(f"-W{name:{width}}  {summary}" for name, summary in WARNINGS.items()))
        parser.exit()


class _Command(NamedTuple):
    summary: str
    operands: str
    add_arguments: Callable[[argparse.ArgumentParser], None]
    examples: Mapping[str, str]
    compiles: bool = True


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """The arguments, with the subcommand's name as `command`. Exits after `--help` or a mistake."""
    if argv and argv[0] in _COMMANDS:
        # Files may stand between options, which argparse allows only without subparsers.
        parser = _command_parser(argv[0], shows_all="--help-all" in argv)
        arguments = parser.parse_intermixed_args(argv[1:], argparse.Namespace(command=argv[0]))
        if "files" in arguments:
            arguments.files = expand_wildcards(arguments.files)
        return arguments
    return _lack_command(argv)


def _lack_command(argv: Sequence[str]) -> NoReturn:
    commands = _columns("commands", {name: command.summary for name, command in _COMMANDS.items()})
    parser = _Parser(
        prog="ic11",
        usage="ic11 COMMAND [OPTION...] [ARGUMENT...]",
        description=f"A C compiler and an emulator for the IC10 chips of Stationeers.\n\n{commands}",
        epilog=f"{_columns('examples', _EXAMPLES)}\n\n'ic11 COMMAND --help' lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version of ic11 and of its game tables")
    if not argv:
        parser.exit(2, parser.format_help())
    if Path(argv[0]).suffix in (".c", ".ic10"):
        parser.error(f"a command comes first, as in 'ic11 compile {argv[0]}' or 'ic11 run {argv[0]}'")
    if argv[0].startswith("-"):
        parser.parse_known_args(argv)  # It exits after --help or --version.
        parser.error(f"a command comes before '{argv[0]}'")
    parser.error(f"there is no command '{argv[0]}'{suggest(argv[0], _COMMANDS)}")


def compiler_options(arguments: argparse.Namespace, project: Options = _DEFAULTS) -> Options:
    """The options that every compiling subcommand shares. Those that were given outrank the `project`'s.

    Of two `-W` flags about one thing, the later wins.
    """
    names = ("level", "fast_math", "loader", "host", "reserve", "emit_labels", "max_lines", "max_bytes")
    given = {name: getattr(arguments, name) for name in (*names, *(name for _, name, _ in _SWITCHES))}
    wanted = dict.fromkeys(project.disabled_warnings, False)
    wanted |= {word.removeprefix("no-"): not word.startswith("no-") for word in arguments.warnings}
    return attrs.evolve(
        project,
        defines={**project.defines, **dict(arguments.defines)},
        include_paths=(*arguments.include_paths, *project.include_paths),
        disabled_warnings=frozenset(name for name in WARNINGS if arguments.no_warnings or not wanted.get(name, True)),
        warnings_are_errors=wanted.get("error", project.warnings_are_errors),
        **{name: value for name, value in given.items() if value is not None},
    )


def output_path(arguments: argparse.Namespace) -> Path | None:
    """None stands for standard output."""
    return None if arguments.output in (None, "-") else Path(arguments.output)


def _command_parser(name: str, shows_all: bool) -> argparse.ArgumentParser:
    command = _COMMANDS[name]
    parser = _Parser(
        prog=f"ic11 {name}",
        usage=f"ic11 {name} {command.operands}",
        description=command.summary,
        epilog=_columns("examples", {f"ic11 {name} {words}": effect for words, effect in command.examples.items()}),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.add_arguments(parser)
    if command.compiles:
        _add_compiler_options(parser, shows_all)
    return parser


def _columns(title: str, entries: Mapping[str, str]) -> str:
    width = max(map(len, entries))
    return "\n".join([f"{title}:", *(f"  {left:{width}}  {right}" for left, right in entries.items())])


def _number(least: int, most: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", text) or int(text) < least or (most is not None and int(text) > most):
            bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
            raise argparse.ArgumentTypeError(f"expected a whole number {bounds}, not '{text}'")
        return int(text)

    return parse


def _ticks(text: str) -> int:
    """A whole number, or a time as scenarios write it."""
    from ic11_emulator.equipment.units import read_ticks  # Only `run` needs the emulator.

    try:
        ticks = read_ticks(text)
    except SetupError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return _number(0)(text if ticks is None else str(ticks))


def _define(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not MACRO_HEAD.fullmatch(name):
        raise argparse.ArgumentTypeError(f"expected NAME or NAME=VALUE, not '{text}'")
    return name, value if equals else "1"


def _warning(text: str) -> str:
    """What follows `-W`. Every warning is on already, so `-Wall` and `-Wextra` are accepted and change nothing."""
    name = text.removeprefix("no-")
    if text not in ("all", "extra") and name not in ("error", *WARNINGS):
        raise argparse.ArgumentTypeError(f"there is no warning '{name}'{suggest(name, WARNINGS)}")
    return text


def _add_compile(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _add_program(parser)
    _add_output(parser)
    add("--copy", action="store_true", help="put the program on the clipboard")
    add("--library", metavar="TITLE", help="put the program and its loaders in the game's script library")
    _add_save(parser)
    add("--watch", action="store_true", help="compile again whenever a file or a header is saved")
    add("--report", action="store_true", help="show the size, the wiring and where the lines go")
    add("--listing", action="store_true", help="show the C beside the IC10")
    add("--report-file", type=Path, metavar="FILE", help="write those two here instead of standard error")
    add("--annotate", action="store_true", help="add the C as comments, as far as the limits allow")
    add("--emit", choices=("ic10", "ast", "ir", "machine"), default="ic10", help="print an earlier stage instead")
    _add_diagnostics(parser)


def _add_verify(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _add_program(parser)
    add("--against", metavar="OLD", help="compare with this other program instead; either may be C or IC10")
    add("--worlds", type=_number(1), metavar="N", help="how many generated worlds to run it in")
    _add_diagnostics(parser)


def _add_check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="IC10, C, or a folder to search; - is standard input")
    _add_save(parser)
    _add_diagnostics(parser)


def _add_conversion(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="an IC10 script, or an entry of the game's library; - is standard input")
    _add_output(parser)
    add("--host", choices=("housing", "device"), help="where the chip sits (default: taken from the script)")
    _add_diagnostics(parser)


def _add_minify(parser: argparse.ArgumentParser) -> None:
    _add_conversion(parser)
    parser.add_argument("--copy", action="store_true", help="put the script on the clipboard")
    parser.add_argument("-O", dest="level", choices=("2", "z"), default="2", help="-Oz searches longer for fewer lines")
    _add_limits(parser.add_argument)
    parser.set_defaults(max_lines=_DEFAULTS.max_lines, max_bytes=_DEFAULTS.max_bytes)


def _add_limits(add: Callable[..., object]) -> None:
    for flag, default in (("lines", _DEFAULTS.max_lines), ("bytes", _DEFAULTS.max_bytes)):
        summary = f"the most {flag} that the editor takes (default {default})"
        add(f"--max-{flag}", type=_number(1), metavar="N", help=summary)


def _add_build(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", type=Path, metavar="PATH", help="a project file or its folder (default: the nearest)")
    add("-o", "--output", type=Path, metavar="DIR", help="write to this folder instead of the project's")
    add("--library", action="store_true", help="also put every chip in the game's script library")
    add("--library-prefix", metavar="TEXT", help="start their titles with this (default: 'PROJECT FOLDER - ')")
    _add_save(parser)
    add("--watch", action="store_true", help="build again whenever the project, a file or a header is saved")
    _add_diagnostics(parser)


def _add_import(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="PATH", help="a .save file, a world.xml, a save's folder, or its name in the game")
    add("-o", "--output", type=Path, default=Path("base"), metavar="DIR", help="write to this folder (default: base)")
    add("--all", action="store_true", help="put every device in the scenario, even without a label or a use")
    _add_game_folder(parser)


def _add_save(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--save", type=Path, metavar="PATH", help="warn of names, prefabs and ids that this save lacks")
    _add_game_folder(parser)


def _add_game_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game-folder", type=Path, metavar="DIR", help="where the game keeps 'scripts' and 'saves'")


def _add_program(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="the C files of one program; - is standard input")
    _add_chip(parser)


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="OUT", help="write to this file instead of standard output")


def _add_chip(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--chip", metavar="NAME", help="take the files and options of this chip from ic11.toml")


def _add_diagnostics(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--diagnostics", choices=("text", "json"), default="text", help="the form of errors and warnings"
    )


def _add_lsp(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--save", type=Path, metavar="PATH", help="offer the labels of this save (default: the latest of the game's)")
    _add_game_folder(parser)
    add("--stdio", action="store_true", help="changes nothing; some editors add it")


def _add_dap(parser: argparse.ArgumentParser) -> None:
    """The editor's `launch` says what to debug."""


def _add_init(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="the folder (default: .)")


def _add_devices(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help="parts of a prefab's name or of its name on screen, or its hash"
    )
    parser.add_argument(
        "--enums", "--enum", action="store_true", help="list the game's enums, or the members of the one named"
    )


def _add_hash(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="TEXT", help="a text to hash, or a number to look up")
    parser.add_argument("--text", action="store_true", help="hash it even if it is a number")


def _tick_range(text: str) -> range:
    first, dots, last = text.replace("-", "..").partition("..")  # The log writes "ticks 5-9".
    ticks = range(_ticks(first or "1"), _ticks(last) + 1 if last else sys.maxsize if dots else _ticks(first) + 1)
    if not ticks:
        raise argparse.ArgumentTypeError(f"no tick is in '{text}'")
    return ticks


def _add_run(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        metavar="FILE",
        help="the C files of one program, a script or a scenario; - is standard input",
    )
    _add_chip(parser)
    add(
        "--ticks",
        type=_ticks,
        metavar="N",
        help=f"ticks of half a second, or a time (default: the scenario's, or {DEFAULT_TICKS})",
    )
    add(
        "--set",
        action="append",
        default=[],
        metavar="PLACE=VALUE",
        help="such as d0.Temperature=280, or a setting: target=290; add @TICK to set it later",
    )
    add("--scenario", type=Path, metavar="TOML", help="take the base and its changes from a scenario file")
    add("--seed", type=_number(0), metavar="N", help="the seed of rand (default 0)")
    add("--show", action="append", default=[], metavar="PLACE", help="print a value or a C variable when it changes")
    add("--quiet", action="store_true", help="leave out the log of writes")
    add("--trace", action="store_true", help="show each line that runs, beside its C line")
    add("--trace-ticks", type=_tick_range, metavar="FIRST..LAST", help="trace only these ticks, or one")
    add("--trace-function", metavar="NAME", help="trace only the lines of this C function")
    add("--profile", action="store_true", help="count cycles by C line and function")
    add("--plot", action="append", default=[], metavar="PLACE", help="draw a value over time")
    add("--json", action="store_true", help="print one JSON object and nothing else")


def _add_test(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="scenario files, or folders to search (default: .)")
    add("--asserts", action="store_true", help="also fail on a false assert or assume")
    add("--junit", type=Path, metavar="XML", help="also write a JUnit report")
    add("--seed", type=_number(0), metavar="N", help="the seed of rand, instead of each scenario's")


def _add_compiler_options(parser: argparse.ArgumentParser, shows_all: bool) -> None:
    """All are accepted, but the rare ones are in the help only if it `shows_all`. What is not given is None."""
    add = parser.add_argument_group("compiler options").add_argument

    def add_rare(*flags: str, help: str, **settings: Any) -> None:
        add(*flags, help=help if shows_all else argparse.SUPPRESS, **settings)

    add(
        "-O",
        dest="level",
        choices=("0", "2", "z"),
        help="-Oz searches longer for fewer lines; -O0 does not optimise",
    )
    add("--fast-math", action="store_const", const=True, help="assume no NaN or infinity, and regroup num arithmetic")
    add("--loader", action="store_const", const=True, help="leave tables to small programs that run on the chip first")
    add("-D", dest="defines", action="append", type=_define, default=[], metavar="NAME[=VALUE]", help="define a macro")
    add("-I", dest="include_paths", action="append", type=Path, default=[], metavar="DIR", help="look here for headers")
    add(
        "-W",
        dest="warnings",
        action="append",
        type=_warning,
        default=[],
        metavar="WARNING",
        help="-Wno-NAME silences a warning; -Werror allows none",
    )
    add_rare("-w", dest="no_warnings", action="store_true", help="silence every warning")
    add_rare("--list-warnings", action=_ListWarnings, nargs=0, help="show the name and meaning of each warning")
    add_rare("--host", choices=("housing", "device"), help="where the chip sits (default: taken from the program)")
    add_rare(
        "--reserve",
        type=_number(0, STACK_SIZE),
        metavar="N",
        help=f"stack cells left to a program that names db.memory (default {_DEFAULTS.reserve})",
    )
    _add_limits(add_rare)
    add_rare("--emit-labels", action="store_const", const=True, help="keep labels instead of line numbers")
    for flag, name, summary in _SWITCHES:
        add_rare(flag, dest=name, action="store_const", const=False, help=summary)
    add("--help-all", action="help", help="show the rarer options too")


_EXAMPLES = {
    "ic11 init heating": "start a project in a new folder",
    "ic11 compile main.c --copy": "put the IC10 on the clipboard",
    "ic11 devices gas sensor": "find a prefab and its properties",
}
_COMMANDS = {
    "compile": _Command(
        "compile C to IC10",
        "[OPTION...] FILE...",
        _add_compile,
        {"main.c --copy --watch": "copy the IC10 after every save", "main.c --report": "see what it costs"},
    ),
    "build": _Command(
        "compile every chip of a project, and say which to paste again",
        "[OPTION...] [PATH]",
        _add_build,
        {"": "the project of this folder, or of one above it", "base --watch": "another, after every save"},
    ),
    "run": _Command(
        "run a C or IC10 program in the emulator",
        "[OPTION...] FILE...",
        _add_run,
        {"main.c --set d0.Temperature=280": "try one reading", "main.toml --show state": "follow a variable"},
    ),
    "test": _Command(
        "run scenario files and check their expectations",
        "[OPTION...] [PATH...]",
        _add_test,
        {"": "every scenario in and below this folder", "main.toml -Oz": "one, with the code that -Oz gives"},
    ),
    "verify": _Command(
        "check at length that the IC10 does what the C does, or that two programs agree",
        "[OPTION...] FILE...",
        _add_verify,
        {"main.c": "also lists the lines that no run reached", "new.c --against old.ic10": "check a port"},
    ),
    "check": _Command(
        "find mistakes in IC10 scripts and C files, without running them",
        "[OPTION...] FILE...",
        _add_check,
        {"scripts": "all that is in and below a folder", "airlock.ic10 --save Europa": "against your base too"},
    ),
    "minify": _Command(
        "make an IC10 script shorter",
        "[OPTION...] FILE",
        _add_minify,
        {"airlock.ic10 --copy": "put the result on the clipboard", "airlock.ic10 -Oz -o short.ic10": "try harder"},
        compiles=False,
    ),
    "decompile": _Command(
        "turn an IC10 script into C",
        "[OPTION...] FILE",
        _add_conversion,
        {"airlock.ic10 -o airlock.c": "with its names and comments"},
        compiles=False,
    ),
    "init": _Command(
        "start a project, with settings for VS Code and clangd",
        "[DIR]",
        _add_init,
        {"heating": "in a new folder", "": "here; files that exist are kept"},
        compiles=False,
    ),
    "import": _Command(
        "turn a save into a header, a scenario and the scripts of its chips",
        "[OPTION...] PATH",
        _add_import,
        {"Europa": "by its name in the game", "Europa.save -o europa": "from a file, into another folder"},
        compiles=False,
    ),
    "lsp": _Command(
        "serve an editor with errors, completion and navigation for C and IC10",
        "[OPTION...]",
        _add_lsp,
        {"": "the command to give the editor; it speaks on standard input and output"},
        compiles=False,
    ),
    "dap": _Command(
        "serve an editor with a debugger for C, IC10 and scenarios",
        "[OPTION...]",
        _add_dap,
        {"": "the command to give the editor; it speaks on standard input and output"},
    ),
    "devices": _Command(
        "find a prefab, and show its properties, modes and slots",
        "[--enums] [WORD...]",
        _add_devices,
        {
            "active vent": "by words",
            "-1129453144": "by its hash",
            "": "list them all",
            "--enums color": "an enum's members",
        },
        compiles=False,
    ),
    "hash": _Command(
        "give the hash of a text, or the name behind a hash",
        "[--text] TEXT",
        _add_hash,
        {'"Main Hall"': "the number", "-1129453144": "the name"},
        compiles=False,
    ),
}
