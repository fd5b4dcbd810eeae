"""Warns of a pin that the chip's host lacks. The chip faults there, even in `connected`."""

from ic11.diagnostics import Log, Span
from ic11.ir.nodes import Constant, Instruction, Port, Value
from ic11.ir.operations import Op
from ic11.lint.study import Study
from ic11_emulator.game.limits import PIN_COUNT


def warn_of_missing_pins(study: Study, pin_count: int, log: Log) -> None:
    """Once for each pin."""
    if not any(_uses_pin(each) and not _is_among(each.args[0], pin_count) for each in study.original.instructions()):
        return
    reported: set[float] = set()
    for access in filter(_uses_pin, study.instructions()):
        number = next((number for number in _pins(study, access) if not 0 <= number < pin_count), None)
        if number is None or number in reported:
            continue
        reported.add(number)
        warn_of_missing_pin(number, pin_count, access.span, log)


def warn_of_missing_pin(number: float, pin_count: int, span: Span | None, log: Log) -> None:
    if pin_count == PIN_COUNT:
        log.warn("missing-pin", span, f"this uses pin {number:.0f}, but a housing has only d0 to d5")
    else:
        message = f"this uses pin {number:.0f}, but a chip in a machine has only d0 and d1"
        log.warn("missing-pin", span, message, "reach other devices with 'all', 'named' or 'by_id'")


def _uses_pin(instruction: Instruction) -> bool:
    return isinstance(instruction.detail, Port) and instruction.detail.kind == "pin"


def _is_among(pin: Value, pin_count: int) -> bool:
    return isinstance(pin, Constant) and 0 <= pin.value < pin_count


def _pins(study: Study, access: Instruction) -> list[float]:
    """Pins that an access is meant to reach. A range alone shows little, since it may be wider than the truth."""
    pin = access.args[0]
    fact = study.fact(access, pin)
    if fact.constant is not None:
        return [fact.constant]
    if all(map(_counts, study.sources[pin])) and fact.is_within(0, PIN_COUNT):
        return [*study.constants(access, pin), fact.high]
    # A negative number in a table or a variable usually stands for "none", and is tested where no fact can tell.
    return [number for number in study.constants(access, pin) if number >= 0]


def _counts(source: Value) -> bool:
    """Whether it is a constant, or a step of a counter."""
    match source:
        case Constant() | Instruction(op=Op.ADD | Op.SUB, args=(_, Constant(1))):
            return True
    return False
