"""Lowers `asm`, refuses a block that the chip would not load, and makes room for what the blocks use."""

import itertools

from ic11.diagnostics import Log
from ic11.ir import assembly
from ic11.ir.builder import Builder
from ic11.ir.nodes import Assembly, Constant, Instruction, Program
from ic11.lower.expressions import ExpressionLowerer
from ic11.semantics import typed
from ic11_emulator.chip.operands import PIN_NAMES, RA
from ic11_emulator.game.tables import INSTRUCTIONS
from ic11_emulator.program import literals
from ic11_emulator.program.loader import load
from ic11_emulator.suggestions import hint


def lower_asm(statement: typed.Asm, expressions: ExpressionLowerer, builder: Builder) -> None:
    targets = [expressions.target(output.target) for output in statement.outputs]
    arguments = [expressions.value(operand) for operand, _ in statement.inputs]
    constraints = [constraint for _, constraint in statement.inputs]
    for number, output in enumerate(statement.outputs):
        if output.given is not None:
            arguments += expressions.apply(output.given, expressions.read(targets[number]), [])
            constraints.append(str(number))
    numbers = {
        number: f"{value.value:.0f}"
        for number, (value, constraint) in enumerate(zip(arguments, constraints, strict=True), start=len(targets))
        if constraint == "g" and isinstance(value, Constant) and value.value % 1 == 0
    }
    lines = tuple(_spell_glued_numbers(line, numbers) for line in statement.lines)
    block, output_count = _copy_written_inputs(Assembly(lines, tuple(constraints), statement.clobbers), len(targets))
    results = builder.assemble(block, arguments, output_count)
    for output, target, result in zip(statement.outputs, targets, results, strict=False):
        old = expressions.read(target) if output.keeps_bits else []
        expressions.write(target, expressions.apply(output.stored, old, [result]))


def _spell_glued_numbers(line: str, numbers: dict[int, str]) -> str:
    """In `Channel%0` or a `define` only a number will do, and merging two blocks could put it in a register."""
    is_define = assembly.parse_line(line).mnemonic == "define"

    def spell(word: str) -> str:
        is_alone = word.removeprefix("%").isdigit() and not is_define
        return word if is_alone else assembly.respell(word, lambda number: numbers.get(number, f"%{number}"))

    return assembly.WORD.sub(lambda match: spell(match[0]), line)


def _copy_written_inputs(block: Assembly, output_count: int) -> tuple[Assembly, int]:
    """An input that the text changes becomes an output that nothing reads, so that its variable keeps its value."""
    statements = [assembly.parse_line(line) for line in block.lines]
    written = {statement.destination for statement in statements}
    for statement in reversed(statements):
        if statement.mnemonic == "alias" and written.intersection(statement.operands[:1]):
            written.update(statement.operands[1:])
    constraints, fresh = list(block.constraints), itertools.count(output_count)
    for index, constraint in enumerate(constraints):
        if f"%{output_count + index}" in written and not constraint.isdigit():
            constraints[index] = str(next(fresh))
    added = next(fresh) - output_count
    lines = [assembly.respell(line, lambda n: f"%{n if n < output_count else n + added}") for line in block.lines]
    return Assembly(tuple(lines), tuple(constraints), block.clobbers), output_count + added


def check_blocks(program: Program, log: Log) -> None:
    for instruction, block in assembly.find_blocks(program):
        statements = [assembly.parse_line(line) for line in block.lines]
        known = ["" if _may_be_newer(each) else line for each, line in zip(statements, block.lines, strict=True)]
        loaded = load(assembly.fill("\n".join(known), lambda _: "r0"))
        if loaded.error:
            line = block.lines[len(loaded.statements)]
            log.error(instruction.span, f"the chip would not load '{line}': {loaded.error.cause or loaded.error.name}")
            continue
        for position, statement in enumerate(statements):
            if statement.is_unknown:
                _warn_of_unknown(statement.mnemonic, instruction, log)
            elif statement.mnemonic == "alias" and statement.operands[0] in PIN_NAMES:
                message = f"'{statement.operands[0]}' cannot be an alias, since the compiler's own lines use it"
                log.error(instruction.span, message)
            elif statement.signature.is_jump and _leaves_block(position, statements):
                message = f"'{block.lines[position]}' jumps out of its 'asm', where the compiler cannot follow"
                log.warn("asm-jump", instruction.span, message, "put the label in the same 'asm', or use 'goto'")


def _may_be_newer(statement: assembly.Statement) -> bool:
    """No instruction of a newer game is made from an operand."""
    return statement.is_unknown and "%" not in statement.mnemonic


def _warn_of_unknown(mnemonic: str, instruction: Instruction, log: Log) -> None:
    message = f"ic11 knows no instruction '{mnemonic}'{hint(mnemonic, INSTRUCTIONS)}"
    log.warn("unknown-instruction", instruction.span, message, "unless the game has it, the chip will not start")


def _leaves_block(position: int, statements: list[assembly.Statement]) -> bool:
    """A jump through a register is given the benefit of the doubt, unless that is a `ra` from outside."""
    jump = statements[position]
    target = jump.operands[-1]
    if jump.signature.is_relative:
        return not 0 <= position + (literals.integer(target) or 0) <= len(statements)
    if assembly.register_in(target) == RA:
        return not any(statement.signature.link or statement.destination == target for statement in statements)
    is_computed = target.startswith("%") or assembly.register_in(target) is not None
    return not is_computed and all(statement.label != target for statement in statements)


def share_stack(program: Program, reserve: int) -> None:
    """A block that reaches a low cell by its number is using `db.memory`, and manages `sp` for itself."""
    manages_stack = any(cell < reserve for cell in assembly.fixed_cells(program))
    if manages_stack:
        program.reserved_cells = reserve
    mnemonics = {statement.mnemonic for _, statement in assembly.find_statements(program)}
    only_fills = program.reserved_cells > 0 and mnemonics & {"push", "pop", "peek"} == {"push"}
    program.pushes_to_memory = manages_stack or only_fills
