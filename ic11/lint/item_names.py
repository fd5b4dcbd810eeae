"""Warns of a hashed name that is meant for an item or a reagent, and is none.

A name's use shows what it is meant for. Players name their own devices freely, and mods add items. So an item draws a
warning only if it is near a real one, and a name whose use is not known only if it is very near.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ic11.analysis.readings import property_of
from ic11.diagnostics import Log, Span, nearest, propose, suggest
from ic11.ir.nodes import Instruction, Value
from ic11.ir.operations import Effect, Op
from ic11.lint.fields import operands_of
from ic11.lint.study import Study
from ic11.semantics import typed
from ic11.semantics.devices.access import meant_prefab
from ic11_emulator.game import properties, tables

_HASH_OPERANDS = {
    Op.LR: (2, "reagent"),
    Op.RMAP: (1, "reagent"),
    **dict.fromkeys((Op.LBN, Op.LBNS, Op.SBN), (1, "name")),
}
_BATCHES = (Op.LB, Op.LBN, Op.LBS, Op.LBNS, Op.SB, Op.SBN, Op.SBS)
_MOST_SLIPS = 2


def warn_of_misspelt_names(study: Study, source: typed.Program, log: Log) -> None:
    texts = {number: text for number, text in source.hash_texts.items() if number not in source.vetted_prefabs}
    if not texts:
        return
    uses = uses_of_hashes(study)
    for field, operand in operands_of(study, source.fields):
        uses[operand].add(field.name)
    judge_names(texts, source.hash_spans, uses, log)


def uses_of_hashes(study: Study) -> defaultdict[float, set[str]]:
    """What each constant is taken for: a "prefab", a "reagent" or a device's "name"."""
    uses: defaultdict[float, set[str]] = defaultdict(set)
    for instruction in study.instructions():
        for value, use in _hashes_used(study, instruction):
            for operand in study.constants(instruction, value):
                uses[operand].add(use)
    return uses


def judge_names(texts: Mapping[int, str], spans: Mapping[int, Span], uses: Mapping[float, set[str]], log: Log) -> None:
    for number, text in texts.items():
        if complaint := _complaint(text, uses.get(number, set())):
            log.warn("unknown-prefab", spans[number], f"the game's tables have no {complaint}")


def _complaint(text: str, uses: set[str]) -> str | None:
    if not text or (text in tables.REAGENTS and "prefab" not in uses):
        return None
    if "reagent" in uses and text not in tables.REAGENTS:
        held = prefab.item.reagents if (prefab := tables.prefab_named(text)) and prefab.item else {}
        return f"reagent '{text}'{propose(next(iter(held), None)) or suggest(text, tables.REAGENTS)}"
    if ("name" in uses and "prefab" not in uses) or text in tables.prefab_names():
        return None
    if "prefab" in uses:
        meant = meant_prefab(text)
    else:
        meant = nearest(text, [name for name in tables.prefab_names() if _has_category(name)], _MOST_SLIPS)
    return meant and f"prefab '{text}'{propose(meant)}"


def _has_category(name: str) -> bool:
    """Others, such as "Robot", are too like the words that a program may hash for its own ends."""
    return name.startswith(("Item", "Structure"))


def _hashes_used(study: Study, instruction: Instruction) -> Iterator[tuple[Value, str]]:
    """The operands that hold a hash, each with what it is the hash of."""
    op, args = instruction.op, instruction.args
    if op in _BATCHES:
        yield args[0], "prefab"
    if op in _HASH_OPERANDS:
        position, use = _HASH_OPERANDS[op]
        yield args[position], use
    if op.effect is Effect.WRITE and (written := _subject_of(instruction)):
        yield args[-1], written
    if op in (Op.SEQ, Op.SNE):
        for value, other in (args, args[::-1]):
            yield from ((value, read) for source in study.sources[other] if (read := _subject_of(source)))


def _subject_of(access: Value) -> str | None:
    """What the hash that is read or written stands for."""
    if not isinstance(access, Instruction) or access.op.effect not in (Effect.READ, Effect.WRITE):
        return None
    name = property_of(access)
    if access.op is Op.RMAP or name in properties.PREFAB_HASHES:
        return "prefab"
    return "name" if name == "NameHash" else None
