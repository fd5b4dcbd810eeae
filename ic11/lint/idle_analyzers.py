"""Warns of a pipe analyzer that is read and never switched on. It is quiet if any write might switch it on."""

from ic11.diagnostics import Log
from ic11.ir.nodes import Assembly, Constant, Instruction
from ic11.ir.selectors import NUMBER_OF
from ic11.lint.routes import Declarations, Target, Use
from ic11.lint.study import Study
from ic11_emulator.game.properties import ANALYZERS, analyzer_reading_while_off
from ic11_emulator.game.tables import prefab_named

_STORES = (["s"], ["sd"], ["sb"], ["sbn"])


def warn_of_idle_analyzers(study: Study, declarations: Declarations, log: Log) -> None:
    """Once for each analyzer."""
    if (routes := study.routes) is None or any(map(_may_write, routes.unfollowed())):
        return
    uses = routes.uses()
    switched = dict.fromkeys(use.target for use in uses if _may_switch_on(use))
    # No other prefab has `NetworkFault`.
    analyzers = {use.target for use in uses if use.logic == "NetworkFault" and use.target.prefab(declarations) is None}
    analyzers.update(use.target for use in uses if use.target.prefab(declarations) in ANALYZERS)
    for read in sorted(uses, key=lambda use: use.instruction.span.start if use.instruction.span else 0):
        reading = analyzer_reading_while_off(read.logic or "")
        if read.target not in analyzers or reading is None or not _measures(read):
            continue
        analyzers.remove(read.target)
        if not any(_may_reach(each, read.target, declarations) for each in switched):
            subject = _describe(read.target, study)
            log.warn(
                "analyzer-off",
                read.instruction.span,
                f"{subject} is never switched on; while it is off, '{read.logic}' reads {reading:g}",
                "set its 'On' to true, and call 'yield();' before the first reading",
                "if you switch it on by hand or from another chip, pass -Wno-analyzer-off",
            )


def _may_write(unfollowed: Instruction) -> bool:
    code = unfollowed.detail
    return not isinstance(code, Assembly) or any(line.split()[:1] in _STORES for line in code.lines)


def _may_switch_on(use: Use) -> bool:
    is_off = isinstance(use.written, Constant) and not use.written.value >= 1
    return use.written is not None and use.logic in ("On", None) and not is_off


def _measures(use: Use) -> bool:
    """`count` gives the same whether the devices are on or off."""
    method = use.instruction.args[-1]
    is_count = (
        use.target.kind == "batch" and isinstance(method, Constant) and method.value == NUMBER_OF["batchmode"]["Count"]
    )
    return use.written is None and not is_count


def _may_reach(write: Target, analyzer: Target, declarations: Declarations) -> bool:
    prefab, wanted = write.prefab(declarations), analyzer.prefab(declarations)
    if prefab is not None and prefab not in ([wanted] if wanted else ANALYZERS):
        known = prefab_named(prefab)
        return known is not None and known.proxy
    if write.kind == analyzer.kind:
        pairs = ((write.number, analyzer.number), (write.name, analyzer.name))
        return not any(
            isinstance(one, Constant) and isinstance(other, Constant) and one is not other for one, other in pairs
        )
    # A pin that is not declared is far more likely to be the pump than one of a batch of analyzers.
    return prefab is not None or write.kind in ("batch", "id")


def _describe(analyzer: Target, study: Study) -> str:
    program = study.original
    match analyzer:
        case Target("pin", Constant(pin)):
            name = program.pin_names.get(int(pin))
            return f"the pipe analyzer '{name}'" if name else f"the pipe analyzer on d{pin:.0f}"
        case Target("batch", _, Constant(number)) if number.is_integer() and int(number) in program.hash_texts:
            return f'the pipe analyzer "{program.hash_texts[int(number)]}"'
    return "this pipe analyzer"
