"""Lists the batches that a program may use. The optimiser may leave none of their hashes in the IC10."""

import itertools

from ic11.ir.nodes import Assembly, Constant, Instruction, Program, Setting
from ic11.ir.operations import Op
from ic11.lint.knowledge import Datum
from ic11.lint.routes import BATCHES, NAMED_BATCHES
from ic11.lint.study import Study
from ic11_emulator.game.arithmetic import is_int32
from ic11_emulator.game.tables import prefab_with_hash
from ic11_emulator.program.script import Batch, Batches


def find_batches(program: Program) -> Batches:
    is_complete = not any(isinstance(each.detail, Assembly) for each in program.instructions())
    if not any(each.op in BATCHES for each in program.instructions()):
        return Batches((), is_complete)
    study = Study(program)
    found: dict[Batch, None] = {}
    for prefab, name in dict.fromkeys(selector[1:] for selector in batch_selectors(study)):
        names: list[int | None] = [None] if name is None else [*possible_hashes(study, name)]
        is_complete &= all(each is None or isinstance(each, Constant) for each in (prefab, name))
        for number, name_hash in itertools.product(possible_hashes(study, prefab), names):
            known = prefab_with_hash(number)
            if text := known.name if known else program.hash_texts.get(number):
                found[Batch(text, name_hash, program.hash_texts.get(name_hash) if name_hash else None)] = None
    return Batches(tuple(found), is_complete and study.routes is not None)


def batch_selectors(study: Study) -> list[tuple[Instruction, Datum, Datum | None]]:
    """Each access to a batch, with each prefab and name that it may have."""
    routes = study.routes
    uses = [use for use in routes.uses() if use.target.kind == "batch"] if routes else []
    selectors = [(use.instruction, use.target.number, use.target.name) for use in uses]
    if routes is None or any(each.op is Op.CALL for each in routes.unfollowed()):
        selectors += [(each, *_operands(each)) for each in study.instructions() if each.op in BATCHES]
    return selectors


def _operands(access: Instruction) -> tuple[Datum, Datum | None]:
    return access.args[0], access.args[1] if access.op in NAMED_BATCHES else None


def possible_hashes(study: Study, datum: Datum) -> list[int]:
    """For an unknown, the constants that may reach it. In a table, 0 stands for "none"."""
    sources = study.sources[datum]
    numbers = [each.value for each in sources if isinstance(each, Constant)]
    numbers += [each.default for each in sources if isinstance(each, Setting)]
    return sorted(int(number) for number in numbers if number and is_int32(number))
