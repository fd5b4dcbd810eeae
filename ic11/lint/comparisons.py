"""Warns of a comparison with a hash whose two sides can never be equal.

A hash is a signed 32-bit number, and about half are negative. Once it has been through an unsigned field it is 2^32
larger, and no longer equals the one that the game or `hash` gives.
"""

from ic11.analysis.lattice import Fact
from ic11.analysis.readings import property_of
from ic11.diagnostics import Log
from ic11.ir.nodes import Constant, Instruction, Value
from ic11.ir.operations import Effect, Op
from ic11.lint.study import Study
from ic11_emulator.game import tables

_WRAP = 2**32
_SMALLEST_HASH = 2**16
"""A number nearer to 0 is far more likely to be meant as itself."""
_UNSIGNED = Fact(0, _WRAP - 1, whole=True)
_CURE = "convert the unsigned side with '(int32_t)', from <stdint.h>"
_EQUALITIES = (Op.SEQ, Op.SNE)


def warn_of_hash_mismatches(study: Study, log: Log) -> None:
    program = study.original
    values = [arg for each in program.instructions() for arg in each.uses()]
    values += [cell for storage in program.globals for cell in storage.initial]
    if not any(map(_may_be_hash, values)):
        return
    for test in study.instructions():
        if test.op in _EQUALITIES:
            left, right = test.args
            if message := _mismatch(study, test, left, right) or _mismatch(study, test, right, left):
                log.warn("hash-mismatch", test.span, *message)


def _mismatch(study: Study, test: Instruction, value: Value, other: Value) -> tuple[str, str] | None:
    """Why `other` cannot equal a hash that `value` holds, and the cure."""
    # A variable that only ever holds other constants is not mistaken, just not yet in that state.
    computed = [source for source in study.sources[other] if isinstance(source, Instruction)]
    fact, exact = study.facts[other], study.facts[value].constant
    if not computed or fact.constant is not None:
        return None
    if fact == _UNSIGNED and study.fact(test, value).low < 0 and any(map(_reads_hash, study.sources[value])):
        return "the game's hashes are signed, so the negative ones never equal this value, which is unsigned", _CURE
    for number in study.constants(test, value) if exact is None else [exact]:
        if not fact.admits(number) and (text := _text_of(study, number)):
            message = f'the hash of "{text}" is {number:.0f}, so it never equals this value'
            if number < 0 <= fact.low and fact.admits(number + _WRAP):
                return f"{message}, which is unsigned", _CURE
            return (
                f"{message}, which is from {fact.low + 0:.16g} to {fact.high:.16g}",
                "a hash takes 32 bits, and is signed",
            )
        if number >= _WRAP / 2 and all(map(_reads_hash, computed)) and (text := _text_of(study, number - _WRAP)):
            message = f'the hash of "{text}" has been made unsigned, so it never equals the negative one of the game'
            return message, "keep a hash in an 'int'"
    return None


def _text_of(study: Study, number: float) -> str | None:
    if not (_SMALLEST_HASH <= abs(number) <= _WRAP / 2 and number.is_integer()):
        return None
    if text := study.original.hash_texts.get(int(number)):
        return text
    prefab = tables.prefab_with_hash(int(number))
    return prefab.name if prefab else None


def _may_be_hash(value: Value) -> bool:
    return abs(value.value) >= _SMALLEST_HASH if isinstance(value, Constant) else _reads_hash(value)


def _reads_hash(source: Value) -> bool:
    if not isinstance(source, Instruction) or source.op.effect is not Effect.READ:
        return False
    return source.op is Op.RMAP or "Hash" in (property_of(source) or "")
