"""Turns a traced script into unoptimised IR, in which each instruction has the span of its line.

Variables are in memory, as the front end leaves them. No instruction is marked `integer`, and the script's stack is
`db.memory`. What the IR has no operation for, and a line that always faults, becomes an `asm`.
"""

import re
from collections import Counter
from collections.abc import Collection

import attrs

from ic11.ir.builder import Builder
from ic11.ir.nodes import (
    BY_ID,
    HOUSING,
    UNDEFINED,
    ZERO,
    Assembly,
    Block,
    Function,
    Port,
    Program,
    Setting,
    Storage,
    Value,
    constant,
)
from ic11.ir.operations import Op
from ic11.ir.selectors import name_of
from ic11.scripts.meanings import Broken, Indirect, Meaning, Number, Register, Socket
from ic11.scripts.saved import line_span
from ic11.scripts.steps import Kind, Node, Procedure, Step
from ic11.scripts.tracing import Trace
from ic11.scripts.webs import Variable, Webs
from ic11_emulator.chip.operands import REGISTER_NAMES, SP
from ic11_emulator.game.limits import STACK_SIZE
from ic11_emulator.game.tables import INSTRUCTIONS
from ic11_emulator.program import literals

INHERITANCE = "# starts with"
"""The `asm` that begins so yields what the last program left in the registers."""

_OPS = {op.mnemonic: op for op in Op if op.mnemonic in INSTRUCTIONS} | {"sla": Op.SLL}
_BY_ID = {"ld": Op.L, "sd": Op.S, "getd": Op.GET, "putd": Op.PUT, "clrd": Op.CLR}
_KNOWN = {*_OPS, *_BY_ID, "push", "pop", "peek", "poke"}
_ABILITIES = {"dnvl": Op.CAN_LOAD, "dnvs": Op.CAN_STORE}
_ROUNDINGS = {"round": Op.ROUND, "trunc": Op.TRUNC}
_AGAINST_ZERO = re.compile(r"(s(?:eq|ne|lt|le|gt|ge|ap|na))z")


@attrs.frozen
class Lifted:
    program: Program
    variables: dict[Storage, Variable]
    """The one storage that is missing is the bank."""
    inherited: list[int]
    """The registers behind the outputs of the `INHERITANCE`."""
    first_lines: dict[Block, int]


def lift(trace: Trace, *, verbatim: Collection[int] = (), keeps_words: bool = False) -> Lifted:
    """The `verbatim` lines become an `asm`, and so may an `alias` of a pin.

    With `keeps_words`, a number that has a name is a `Setting` of that name.
    """
    return _Lifter(trace, verbatim, keeps_words).lift()


class _Lifter:
    def __init__(self, trace: Trace, verbatim: Collection[int], keeps_words: bool) -> None:
        self.trace, self.verbatim, self.keeps_words = trace, verbatim, keeps_words
        self.webs = Webs(trace)
        self.has_stack = trace.main.uses_stack
        names = {line: name for name, line in trace.program.labels.items()}
        self.functions = {
            each: Function(
                "main" if each is trace.main else names.get(each.line, f"line{each.line}"),
                span=line_span(trace.source, each.line),
            )
            for each in trace.main.below
        }
        self.program = Program(list(self.functions.values()), reserved_cells=STACK_SIZE)
        self.program.host = "housing" if trace.host in ("housing", "suit") else "device"
        self.storages = {each: self._storage(each) for each in self.webs.variables()}
        self.bank = Storage("registers", len(trace.bank), [ZERO] * len(trace.bank))
        self.program.globals += [self.bank] * bool(trace.bank)
        self.settings: dict[str, Setting] = {}
        self.inherited: list[int] = []
        self.first_lines: dict[Block, int] = {}
        self.procedure: Procedure
        self.builder: Builder
        self.node: Node

    def _storage(self, variable: Variable) -> Storage:
        storage = Storage(variable.alias or REGISTER_NAMES[variable.register], 1)
        if variable.home is None:
            storage.initial = [ZERO if variable.is_inherited else UNDEFINED]
        (self.functions[variable.home].locals if variable.home else self.program.globals).append(storage)
        return storage

    def lift(self) -> Lifted:
        for procedure, function in self.functions.items():
            self.procedure, self.builder = procedure, Builder(function)
            if procedure is self.trace.main:
                self._inherit()
            self._lift_procedure(procedure)
        self.program.settings = list(self.settings.values())
        variables = {storage: variable for variable, storage in self.storages.items()}
        return Lifted(self.program, variables, self.inherited, self.first_lines)

    def _inherit(self) -> None:
        cells = [(each.register, storage.at()) for each, storage in self.storages.items() if each.is_inherited]
        cells += [(register, self.bank.at(index)) for index, register in enumerate(self.trace.bank)]
        if not self.trace.is_new_chip:
            self.inherited = sorted({register for register, _ in cells} - {SP})
        text = " ".join([INHERITANCE, *(f"%{index}" for index in range(len(self.inherited)))])
        outputs = self.builder.assemble(Assembly((text,), ()), (), len(self.inherited)) if self.inherited else ()
        values: dict[int, Value] = dict(zip(self.inherited, outputs, strict=True))
        for register, cell in cells:
            if register in values or not cell.storage.initial:
                self.builder.emit(Op.STORE, cell, values.get(register, ZERO))

    def _lift_procedure(self, procedure: Procedure) -> None:
        entrances = Counter(each for node in procedure.nodes for each in node.successors)
        leaders = {each for node in procedure.nodes if len(node.successors) > 1 for each in node.successors}
        leaders.update((node for node, count in entrances.items() if count > 1), procedure.nodes[:1])
        blocks = {node: Builder.new_block() for node in procedure.nodes if node in leaders}
        self.builder.jump(blocks[procedure.nodes[0]])
        for node in sorted(blocks, key=lambda each: each.step.line):
            self.builder.enter(blocks[node])
            self.first_lines[blocks[node]] = node.step.line
            while self._lift_node(node, blocks):
                node = node.successors[0]

    def _lift_node(self, node: Node, blocks: dict[Node, Block]) -> bool:
        """Whether the block goes on with the next node."""
        step, builder, self.node = node.step, self.builder, node
        builder.span = line_span(self.trace.source, step.line)
        if step.kind is Kind.TEST:
            self._branch(step, *(blocks[each] for each in node.successors))
            return False
        if step.kind is Kind.ACT or (step.kind is Kind.STOP and step.mnemonic):
            self._act(step)
        elif step.kind in (Kind.SAVE, Kind.RESTORE) and self.has_stack:
            self._move_sp(1 if step.kind is Kind.SAVE else -1)
        elif (alias := step.alias) and step.line in self.verbatim:
            builder.assemble(Assembly((f"alias {alias.name.replace('%', '%%')} {alias.device}",), ()), (), 0)
        elif step.callee:
            builder.call(self.functions[step.callee].address, (), 0)
        if not node.successors:
            builder.return_()
        elif node.successors[0] in blocks:
            builder.jump(blocks[node.successors[0]])
        return builder.is_open

    def _branch(self, step: Step, taken: Block, other: Block) -> None:
        if step.is_broken:
            self._assemble(f"b{step.mnemonic}", step.operands, suffix=" 0")
            self.builder.jump(other)
        elif step.line in self.verbatim and step.mnemonic not in _ABILITIES:
            flag = self._flag()
            self.builder.emit(Op.STORE, flag, *self._assemble(f"s{step.mnemonic}", (Register(0), *step.operands)))
            self.builder.branch(self.builder.emit(Op.LOAD, flag), taken, other)
        elif step.mnemonic in _ABILITIES:
            self.builder.branch(self._operation(_ABILITIES[step.mnemonic], step.operands), other, taken)
        else:
            self.builder.branch(self._compute(f"s{step.mnemonic}", step.operands), taken, other)

    def _flag(self) -> Value:
        """A variable for the answer to a test."""
        variable = Variable(0, "holds", self.procedure, is_inherited=False)
        self.storages[variable] = self._storage(variable)
        return self.storages[variable].at()

    def _act(self, step: Step) -> None:
        mnemonic, emit = step.mnemonic, self.builder.emit
        is_known = mnemonic in _KNOWN or _AGAINST_ZERO.fullmatch(mnemonic)
        reaches_db = any(isinstance(each, Socket) and each.port == HOUSING for each in step.operands)
        is_refused = mnemonic in ("get", "put", "clr") and reaches_db and self.program.host == "device"
        if step.is_broken or step.line in self.verbatim or not is_known or is_refused:
            results = self._assemble(mnemonic, step.operands)
            if results and step.target:
                self._assign(step.target, results[0])
            return
        result: Value
        if mnemonic == "push":
            emit(Op.PUT, ZERO, self._value(Register(SP, "round")), self._value(step.operands[0]), detail=HOUSING)
            result = self._move_sp(1)
        elif mnemonic == "poke":
            result = emit(Op.PUT, ZERO, *map(self._value, step.operands), detail=HOUSING)
        elif mnemonic == "pop":
            result = emit(Op.GET, ZERO, emit(Op.ROUND, self._move_sp(-1)), detail=HOUSING)
        elif mnemonic == "peek":
            result = emit(Op.GET, ZERO, emit(Op.SUB, self._value(Register(SP, "round")), constant(1)), detail=HOUSING)
        else:
            result = self._compute(mnemonic, step.sources)
        if step.target is not None:
            self._assign(step.target, result)

    def _move_sp(self, change: int) -> Value:
        """Gives a load of the new value."""
        moved = self.builder.emit(Op.ADD if change > 0 else Op.SUB, self._value(Register(SP)), constant(1))
        self._assign(Register(SP), moved)
        return self.builder.emit(Op.LOAD, self.storages[self.webs.written(self.node, SP)].at())

    def _compute(self, mnemonic: str, operands: tuple[Meaning, ...]) -> Value:
        if mnemonic == "move":
            return self._value(operands[0])
        if mnemonic in _BY_ID:
            return self._operation(_BY_ID[mnemonic], operands)
        if (form := _AGAINST_ZERO.fullmatch(mnemonic)) and mnemonic != "snanz":
            return self._operation(_OPS[form[1]], (operands[0], Number(0.0), *operands[1:]))
        return self._operation(_OPS[mnemonic], operands)

    def _operation(self, op: Op, operands: tuple[Meaning, ...]) -> Value:
        port = operands[0].port if operands and isinstance(operands[0], Socket) else BY_ID
        values = [
            constant(each.value) if isinstance(each, Number) and name_of(kind, each.value) else self._value(each)
            for kind, each in zip(op.operands, operands, strict=True)
        ]
        return self.builder.emit(op, *values, detail=port if op.takes_device else None)

    def _value(self, operand: Meaning) -> Value:
        match operand:
            case Socket(Port("pin" | "housing"), Number(value)):
                return constant(value)
            case Socket(_, selector):
                return self._value(selector)
            case Number(value, word):
                return (
                    self.settings.setdefault(word, Setting(word, value)) if self._has_name(operand) else constant(value)
                )
            case Register() | Indirect():
                loaded = self.builder.emit(Op.LOAD, self._address(operand, is_written=False))
                return self.builder.emit(_ROUNDINGS[operand.rounding], loaded) if operand.rounding else loaded
        raise AssertionError("a broken operand has no value")

    def _has_name(self, number: Number) -> bool:
        """A define with a fraction is another number where the chip wants an integer."""
        define = self.trace.program.defines.get(number.word)
        is_word = bool(number.word) and literals.decimal(number.word) is None
        return self.keeps_words and is_word and (define is None or define.value == number.value)

    def _address(self, operand: Register | Indirect, *, is_written: bool) -> Value:
        bank = self.trace.bank
        if isinstance(operand, Indirect):
            number = self._value(Register(operand.number, "round"))
            index = self.builder.emit(Op.SUB, number, constant(bank.start)) if bank.start else number
            return self.builder.emit(Op.ADD, index, self.bank.at())
        if operand.number in bank:
            return self.bank.at(operand.number - bank.start)
        return self.storages[(self.webs.written if is_written else self.webs.read)(self.node, operand.number)].at()

    def _assign(self, target: Meaning, value: Value) -> None:
        assert isinstance(target, Register | Indirect)
        self.builder.emit(Op.STORE, self._address(target, is_written=True), value)

    def _assemble(self, mnemonic: str, operands: tuple[Meaning, ...], suffix: str = "") -> tuple[Value, ...]:
        """Gives the result, if it has one."""
        has_target = INSTRUCTIONS[mnemonic].operands[:1] in (("dest",), ("inout",))
        outputs = [operands[0]] if has_target and not isinstance(operands[0], Broken) else []
        words = ["%0"] * len(outputs)
        args: list[Value] = []
        for kind, operand in list(zip(INSTRUCTIONS[mnemonic].operands, operands, strict=False))[len(outputs) :]:
            inner = operand.selector if isinstance(operand, Socket) else operand
            if isinstance(inner, Broken):
                word = inner.word.replace("%", "%%")
            elif isinstance(inner, Number) and (isinstance(operand, Socket) or name_of(kind, inner.value)):
                word = name_of(kind, inner.value) or f"{inner.value:.0f}"
            else:
                word = f"%{len(outputs) + len(args)}"
                args.append(self._value(inner))
            words.append(_device_word(operand.port, word) if isinstance(operand, Socket) else word)
        constraints = ["g"] * len(args)
        if mnemonic == "ins" and outputs:
            args.append(self._value(outputs[0]))
            constraints.append("0")
        text = " ".join([mnemonic, *words]) + suffix
        return self.builder.assemble(Assembly((text,), tuple(constraints)), args, len(outputs))


def _device_word(port: Port, selector: str) -> str:
    device = {"pin": f"d{selector}", "housing": "db", "id": selector}[port.kind]
    return device if port.connection is None else f"{device}:{port.connection}"
