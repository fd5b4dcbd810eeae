"""Which lines of the optimiser and the back end have run."""

import contextlib
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FrameType

import ic11

_ROOT = Path(ic11.__file__).parent
_FILES = {str(path): path for folder in ("optimize", "backend") for path in sorted((_ROOT / folder).glob("*.py"))}

Lines = set[tuple[str, int]]


@cache
def _body_lines(code: CodeType, file: str) -> frozenset[tuple[str, int]]:
    return frozenset((file, line) for *_, line in code.co_lines() if line and line != code.co_firstlineno)


@contextlib.contextmanager
def record(reached: Lines) -> Iterator[None]:
    """A function whose lines have all run is no longer traced, so this gets cheaper as it goes."""

    def on_call(frame: FrameType, event: str, argument: object):
        code = frame.f_code
        return on_line if code.co_filename in _FILES and not _body_lines(code, code.co_filename) <= reached else None

    def on_line(frame: FrameType, event: str, argument: object):
        reached.add((frame.f_code.co_filename, frame.f_lineno))
        return on_line

    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(earlier)


def _function_lines(code: CodeType) -> Lines:
    """Lines that run on import, those of modules and classes, do not count."""
    is_function = code.co_flags & inspect.CO_NEWLOCALS and not code.co_name.startswith("<")
    inner = (_function_lines(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(_body_lines(code, code.co_filename) if is_function else ()).union(*inner)


def summarize(reached: Lines) -> Iterator[str]:
    total = missed = 0
    for name, path in _FILES.items():
        lines = _function_lines(compile(path.read_bytes(), name, "exec"))
        missing = sorted(line for _, line in lines - reached)
        total, missed = total + len(lines), missed + len(missing)
        if missing:
            yield f"{path.relative_to(_ROOT).as_posix()} never ran {', '.join(map(str, missing))}"
    yield f"{total - missed} of {total} lines ran ({1 - missed / total:.1%})"
