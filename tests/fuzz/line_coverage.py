"""Which lines of the optimiser and the back end have run."""

import contextlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType

import ic11

_ROOT = Path(ic11.__file__).parent
_FILES = {str(path): path for folder in ("optimize", "backend") for path in sorted((_ROOT / folder).rglob("*.py"))}

Lines = set[tuple[str, int]]


_reached: Lines = set()
_unreached: dict[int, tuple[CodeType, set[int]]] = {}
"""By the identity of the code, whose hash is slow. Holding the code keeps its identity unique."""


def _body_lines(code: CodeType) -> set[int]:
    return {line for *_, line in code.co_lines() if line and line != code.co_firstlineno}


def _on_call(frame: FrameType, event: str, argument: object):
    """A function whose lines have all run is no longer traced."""
    code = frame.f_code
    if code.co_filename not in _FILES:
        return None
    if id(code) not in _unreached:
        _unreached[id(code)] = code, _body_lines(code)
    return _on_line if _unreached[id(code)][1] else None


def _on_line(frame: FrameType, event: str, argument: object):
    code, lines = _unreached[id(frame.f_code)]
    if frame.f_lineno in lines:
        lines.remove(frame.f_lineno)
        _reached.add((code.co_filename, frame.f_lineno))
    return _on_line


def reached() -> Lines:
    """All that this process has recorded."""
    return {*_reached}


@contextlib.contextmanager
def record() -> Iterator[None]:
    earlier = sys.gettrace()
    sys.settrace(_on_call)
    try:
        yield
    finally:
        sys.settrace(earlier)


def _function_lines(code: CodeType) -> Lines:
    """Lines that run on import, those of modules and classes, do not count."""
    is_function = code.co_flags & inspect.CO_NEWLOCALS and not code.co_name.startswith("<")
    inner = (_function_lines(each) for each in code.co_consts if isinstance(each, CodeType))
    return {(code.co_filename, line) for line in _body_lines(code) if is_function}.union(*inner)


def summarize(reached: Lines) -> Iterator[str]:
    total = missed = 0
    for name, path in _FILES.items():
        lines = _function_lines(compile(path.read_bytes(), name, "exec"))
        missing = sorted(line for _, line in lines - reached)
        total, missed = total + len(lines), missed + len(missing)
        if missing:
            yield f"{path.relative_to(_ROOT).as_posix()} never ran {', '.join(map(str, missing))}"
    yield f"{total - missed} of {total} lines ran ({1 - missed / total:.1%})"
