"""The front end: from the text of a program to its IR."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ic11.diagnostics import CompileError, Diagnostic, Log, Source, Span
from ic11.ir.nodes import Program
from ic11.lower import lower_program
from ic11.options import Options
from ic11.preprocess import preprocess
from ic11.preprocess.headers import BUNDLED_HEADERS
from ic11.semantics.checker import TYPE_NAMES, Unit, check_program
from ic11.semantics.devices.instances import merge_instances
from ic11.semantics.devices.kinds import Inference
from ic11.semantics.devices.survey import declared_prefabs, survey
from ic11.syntax import dump, parse
from ic11.syntax.mistakes import recognise_ic10

__all__ = ["BUNDLED_HEADERS", "dump_ast", "translate"]

_RECURSION_LIMIT = 40_000
"""Enough frames for any input within `diagnostics.quotas`."""


def translate(sources: Sequence[Source], options: Options) -> tuple[Program, list[Diagnostic]]:
    """The IR of the program that these files make, and its warnings. Raises `CompileError`."""
    log = Log(options.disabled_warnings, options.warnings_are_errors)
    with _room_for_trees():
        units = _parse_all(sources, options, log)
        checked = check_program(units, Span(sources[0], 0, 0) if sources else None, log)
        log.check()
        inference = Inference(checked, declared_prefabs(checked), log)
        wiring = survey(checked, inference, options.host, log)
        log.check()
        program = lower_program(checked, merge_instances(inference), wiring, options, log)
    return program, log.finish()


def dump_ast(sources: Sequence[Source], options: Options) -> str:
    """The syntax tree of each file, before any checks of its meaning. Raises `CompileError`."""
    with _room_for_trees():
        return "".join(dump(unit.declarations) for unit in _parse_all(sources, options, Log(options.disabled_warnings)))


def _parse_all(sources: Sequence[Source], options: Options, log: Log) -> list[Unit]:
    units = []
    for source in sources:
        errors = log.error_count
        try:
            file = preprocess(source, options.defines, options.include_paths, log)
            if log.error_count == errors:
                units.append(Unit(file, parse(file.tokens, TYPE_NAMES, log)))
        except CompileError as error:
            log.absorb(error)
        if log.error_count > errors and (mistake := recognise_ic10(source)):
            raise mistake
    log.check()
    return units


@contextmanager
def _room_for_trees() -> Iterator[None]:
    """The stages recurse over the program's nesting, which Python's default limit would stop at about 40
    brackets. They also build many nodes and drop almost no cycles, so the collector would only double the time."""
    usual, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    gc.disable()
    sys.setrecursionlimit(max(usual, _RECURSION_LIMIT))
    try:
        yield
    except RecursionError:
        raise CompileError.at(None, "the program nests too deeply to be compiled") from None
    finally:
        sys.setrecursionlimit(usual)
        if was_collecting:
            gc.enable()
