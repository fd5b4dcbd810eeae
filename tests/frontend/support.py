"""Compiles a snippet to IR, and runs it against a bus that records what is asked of it."""

from ic11.diagnostics import CompileError, Source
from ic11.frontend import translate
from ic11.ir.interpreter import Interpreter
from ic11.ir.verifier import verify
from ic11.options import Options
from ic11_emulator.game.tables import member_names


def sources(texts):
    return [Source(f"{'abc'[number]}.c", text) for number, text in enumerate(texts)]


def lower(*texts, **options):
    program, _ = translate(sources(texts), Options(**options))
    verify(program)
    return program


def diagnose(*texts, **options):
    try:
        return translate(sources(texts), Options(**options))[1]
    except CompileError as error:
        return error.diagnostics


def in_main(text):
    """A whole program as it is, and anything else as the body of `main`."""
    return text if "main(" in text else f"void main(void) {{ {text} }}"


class RecordingBus:
    """Logs each request as text. A property reads as what was last written to it, and otherwise as `reading`."""

    def __init__(self, reading=1):
        self.log, self.reading, self.written = [], reading, {}

    def load(self, device, logic):
        self.log.append(f"load {device} {member_names('LogicType')[logic]}")
        return self.written.get((device, logic), self.reading)

    def store(self, device, logic, value):
        self.log.append(f"store {device} {member_names('LogicType')[logic]} {value:g}")
        self.written[device, logic] = value

    def __getattr__(self, name):
        def record(*args):
            self.log.append(" ".join([name, *(f"{arg:g}" if isinstance(arg, float) else str(arg) for arg in args)]))
            return self.reading

        return record


def run(*texts, reading=1, **options):
    interpreter = Interpreter(lower(*texts, **options), RecordingBus(reading))
    assert interpreter.run(200_000)
    return interpreter


def effects(text, **options):
    return "; ".join(run(in_main(text), **options).bus.log)
