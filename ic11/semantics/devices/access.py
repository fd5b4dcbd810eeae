"""Decides what a property, a slot or a device builtin refers to.

`d.On` and `load(d, On)` give the same node, so that no later stage sees a difference. Only the name of a property is
resolved here. Whether a device has it, and which instruction reaches the device, depend on values that flow through
the whole program, and are left to `kinds` and `survey`.
"""

from ic11.diagnostics import CompileError, Span, propose
from ic11.ir.operations import Op
from ic11.semantics import typed
from ic11.semantics.context import Context
from ic11.semantics.devices.logic_names import after_point, selector
from ic11.semantics.library.arity import check_argument_count
from ic11.semantics.library.strings import carried_hash, hash_of, string_of
from ic11.semantics.typed import CONNECTIONS, Access, Compartment, Construction, Constructor, Expression, Handle, Part
from ic11.semantics.types import BOOL, DEVICE, GROUP, INT, LONG, NUM, PART, VOID
from ic11.semantics.values import operators
from ic11.semantics.values.constants import cells_of, number_of
from ic11.semantics.values.conversions import as_integer, convert, integer
from ic11.syntax import nodes
from ic11_emulator.game import properties, tables
from ic11_emulator.game.limits import PIN_COUNT

_PARAMETERS = {
    "pin": "int",
    "by_id": "int",
    "network": "Device int",
    "device": "Device prefab",
    "all": "prefab",
    "named": "prefab hash",
    "load": "Device LogicType",
    "store": "Device LogicType num",
    "load_slot": "Device int LogicSlotType",
    "store_slot": "Device int LogicSlotType num",
    "load_batch": "prefab LogicType LogicBatchMethod",
    "store_batch": "prefab LogicType num",
    "load_named": "prefab hash LogicType LogicBatchMethod",
    "store_named": "prefab hash LogicType num",
    "clear": "Device",
    "connected": "Device",
    "can_load": "Device LogicType",
    "can_store": "Device LogicType",
    "load_reagent": "Device LogicReagentMode hash",
    "reagent_item": "Device hash",
}
_INSTRUCTIONS = {
    "clear": (Op.CLR, VOID),
    "connected": (Op.SDSE, BOOL),
    "can_load": (Op.CAN_LOAD, BOOL),
    "can_store": (Op.CAN_STORE, BOOL),
    "load_reagent": (Op.LR, NUM),
    "reagent_item": (Op.RMAP, NUM),
}
_REDUCTIONS = ("average", "sum", "minimum", "maximum", "count")
"""In the order of `LogicBatchMethod`."""
FUNCTIONS = (*_PARAMETERS, *_REDUCTIONS)


def parameter_kinds(function: str) -> list[str]:
    """Such as "Device", "prefab", "hash" and "LogicType". Other builtins have none."""
    return _PARAMETERS.get(function, "").split()


def pin(context: Context, node: nodes.Name) -> Expression:
    """`d0` to `d5`, or `db`."""
    span = node.span
    if node.text == "db":
        return Construction(span, DEVICE, Constructor.HOUSING, [integer(span, 0)])
    number = int(node.text[1])
    macro = context.file.macros.get(span.expansion.macro) if span.expansion else None
    if macro is not None and macro.parameters is None:
        words = [token.text for token in macro.body if token.type not in ("(", ")")]
        if words == [node.text] or (words[:2] == ["device", node.text] and macro.body[-1].type == ")"):
            context.program.pin_macros.setdefault(number, macro.name.text)
    return Construction(span, DEVICE, Constructor.PIN, [integer(span, number)])


def has_properties(base: Expression) -> bool:
    return base.type.is_handle or (isinstance(base, Part) and base.compartment is Compartment.SLOT)


def is_indexable(base: Expression) -> bool:
    return isinstance(base, Part) and base.compartment is not Compartment.SLOT


def member(context: Context, base: Expression, name: nodes.Name, span: Span) -> Expression:
    """What follows the point after a handle or a slot."""
    if isinstance(base, Part):
        logic = after_point(context, name, "LogicSlotType")
        return _property([*base.operands, integer(name.span, logic)], span)
    if name.text == "slot":
        return Part(span, PART, Compartment.SLOTS, [base])
    if name.text != "memory":
        logic = after_point(context, name, "LogicType", ("slot", "memory"))
        return _property([base, integer(name.span, logic)], span)
    if base.type.kind == "Group":
        raise CompileError.at(name.span, "a group has no 'memory': the chip reaches memory one device at a time")
    match cells_of(base):
        case [Handle(typed.Shape("housing", None))]:
            context.program.names_own_memory = True
    return Part(span, PART, Compartment.MEMORY, [base])


def index(context: Context, base: Expression, position: Expression, span: Span) -> Expression:
    """`slot[i]` or `memory[i]`."""
    assert isinstance(base, Part)
    operands = [*base.operands, as_integer(position, "an index")]
    if (number_of(position) or 0) < 0:
        context.log.warn("index-range", position.span, "this index is negative, so the chip will fault")
    if base.compartment is Compartment.MEMORY:
        return Access(span, NUM, Op.GET, operands, is_assignable=True)
    return Part(span, PART, Compartment.SLOT, operands)


def _property(operands: list[Expression], span: Span) -> Access:
    """From a handle, perhaps a slot's number, and a logic type."""
    in_slot = len(operands) == 3
    name = logic_name(operands[-1], in_slot) or ""
    is_whole = properties.is_whole(name)
    if operands[0].type.kind == "Group":
        return Access(span, PART, Op.LBS if in_slot else Op.LB, operands, is_whole, is_assignable=True)
    return Access(span, NUM, Op.LS if in_slot else Op.L, operands, is_whole, is_assignable=True)


def logic_name(logic: Expression, in_slot: bool) -> str | None:
    number = number_of(logic)
    return None if number is None else tables.member_names("LogicSlotType" if in_slot else "LogicType").get(int(number))


def _reduce(part: Access, method: Expression, span: Span) -> Expression:
    name = tables.member_names("LogicBatchMethod").get(int(number_of(method) or 0))
    is_whole = name == "Count" or (part.is_whole and name != "Average")
    return Access(span, NUM, part.op, [*part.operands, method], is_whole)


def call(context: Context, name: str, node: nodes.Call) -> Expression:
    span = node.span
    if name in _REDUCTIONS:
        check_argument_count(node, f"'{name}'", 1, [])
        part = context.check(node.arguments[0])
        if not isinstance(part, Access) or part.type is not PART:
            example = f"write, for example, '{name}(all(\"StructureGasSensor\").Pressure)'"
            raise CompileError.at(node.arguments[0].span, f"'{name}' takes a property of a group", example)
        return _reduce(part, integer(node.callee.span, _REDUCTIONS.index(name)), span)
    parameters = parameter_kinds(name)
    check_argument_count(node, f"'{name}'", len(parameters), [])
    operands = [
        _argument(context, name, argument, parameter, f"for argument {number} of '{name}'")
        for number, (argument, parameter) in enumerate(zip(node.arguments, parameters, strict=True), 1)
    ]
    if name in _INSTRUCTIONS:
        instruction, result = _INSTRUCTIONS[name]
        return Access(span, result, instruction, operands, is_whole=name == "reagent_item")
    if parameters[0] == "prefab":
        count = 2 if "hash" in parameters else 1
        prefab = _prefab_name(context, operands[0])
        constructor = Constructor.NAMED if count == 2 else Constructor.ALL
        operands[:count] = [Construction(span, GROUP, constructor, operands[:count], prefab)]
    if name.startswith("store"):
        target = _property(operands[:-1], span)
        return typed.Cast(span, VOID, operators.assign(target, operands[-1], span, context.log))
    if name in ("load_batch", "load_named"):
        return _reduce(_property(operands[:-1], span), operands[-1], span)
    if name.startswith("load"):
        read = _property(operands, span)
        read.is_assignable = False
        return read
    return operands[0] if parameters[0] == "prefab" else _device(context, name, operands, span)


def _device(context: Context, name: str, operands: list[Expression], span: Span) -> Expression:
    last = operands[-1]
    number = number_of(last)
    if name == "pin" and number is not None and not 0 <= number < PIN_COUNT:
        raise CompileError.at(last.span, f"there is no pin {number:.0f}: a housing has 0 to {PIN_COUNT - 1}")
    if name == "network" and number is not None and not 0 <= number < CONNECTIONS:
        raise CompileError.at(last.span, f"a device's connections are numbered from 0 to {CONNECTIONS - 1}")
    if name != "device":
        return Construction(span, DEVICE, Constructor(name.removeprefix("by_")), operands)
    if number is None:
        raise CompileError.at(last.span, "the prefab that 'device' declares must be a string or a constant")
    declared = Construction(span, DEVICE, Constructor.DECLARED, operands[:1], _prefab_name(context, last))
    match cells_of(declared):
        case [Handle() as handle] if handle.prefab is not None:
            context.program.declared_prefabs.append(handle)
    return declared


def _argument(context: Context, name: str, node: nodes.Expression, parameter: str, where: str) -> Expression:
    if parameter in tables.SELECTOR_NOUNS:
        return selector(context, node, parameter)
    text = string_of(context, node)
    if text is not None and parameter in ("prefab", "hash"):
        return hash_of(context, text, node.span)
    wanted = {"Device": DEVICE, "num": NUM, "int": LONG}.get(parameter, INT)
    value = context.value(node)
    if parameter in ("prefab", "hash") and value.type.can_carry_name:
        return carried_hash(context, value)
    if parameter in ("prefab", "hash") and value.type.is_handle:
        raise _handle_for_name(name, value, parameter, where)
    return convert(value, wanted, where, context.log)


def _handle_for_name(function: str, value: Expression, parameter: str, where: str) -> CompileError:
    wanted = 'a prefab, such as "StructureWallLight"' if parameter == "prefab" else "a name in double quotes"
    notes = [f"'{function}' wants {wanted}, or its hash"]
    verb, _, reach = function.partition("_")
    if parameter == "prefab" and reach:
        device = {"load": "load(device, On)", "store": "store(device, On, 1)"}[verb]
        group = {"load": "average(group.On)", "store": "group.On = 1"}[verb]
        is_group = value.type.kind == "Group"
        notes.append(f"for a group, write '{group}'" if is_group else f"for one device, write '{device}'")
    return CompileError.at(value.span, f"cannot convert '{value.type.unqualified()}' to 'int' {where}", *notes)


def _prefab_name(context: Context, prefab: Expression) -> str | None:
    """The name behind a constant prefab hash."""
    number = number_of(prefab)
    if number is None:
        return None
    text = context.program.hash_texts.get(int(number))
    if text is None:
        known = tables.prefab_with_hash(int(number))
        return known.name if known else None
    context.program.vetted_prefabs.add(int(number))
    if text not in tables.prefab_names():
        context.log.warn("unknown-prefab", prefab.span, lack_of_prefab(text))
    return text


def lack_of_prefab(text: str) -> str:
    return f"the game's tables have no prefab '{text}'{propose(meant_prefab(text))}"


def meant_prefab(text: str) -> str | None:
    from ic11_emulator.game import catalogue  # Only a mistake pays for the catalogue.

    return catalogue.meant_prefab(text, tables.prefab_names())
