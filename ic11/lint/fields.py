"""Warns of a constant that is too wide for its field of an instruction for a device's stack."""

import math
from collections.abc import Iterator, Sequence

from ic11.diagnostics import Log
from ic11.ir.nodes import Instruction, constant
from ic11.ir.operations import Op
from ic11.lint.study import Study
from ic11.semantics.typed import WordField


def warn_of_wide_operands(study: Study, fields: Sequence[WordField], log: Log) -> None:
    for field, number in operands_of(study, fields):
        low, high = -(2 ** (field.width - 1)) if field.holds_hash else 0, 2**field.width - 1
        if not low <= int(number) <= high:
            message = f"the {field.name} {number:.16g} does not fit in its {field.width} bits of the instruction"
            log.warn("field-range", field.span, message, f"it must be from {low} to {high}")


def operands_of(study: Study, fields: Sequence[WordField]) -> Iterator[tuple[WordField, float]]:
    """The constants that are put in each field."""
    if not fields:
        return
    by_key: dict[object, WordField] = {(field.span, constant(2**field.offset)): field for field in fields}

    def field_of(product: Instruction) -> WordField | None:
        return by_key.get((product.span, product.args[1])) if product.op is Op.MUL else None

    lowered = set(map(field_of, study.original.instructions()))
    for field in fields:
        if field not in lowered and field.number is not None:  # As in a global's value.
            yield field, field.number
    for product in study.instructions():
        if (found := field_of(product)) is not None:
            exact = study.fact(product, product.args[0]).constant
            numbers = study.constants(product, product.args[0]) if exact is None else [exact]
            yield from ((found, number) for number in numbers if math.isfinite(number))
