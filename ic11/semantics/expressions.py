"""Decides what each expression refers to, and which rule gives it its type.

Operands are checked first. The result is left as it stands, since only its user knows whether it will be read,
assigned or measured. The rules of the operators are in `values/`; a name that the program does not declare goes to
`library/`, and whatever follows a `Device` or a `Group` to `devices/`.
"""

import math

from ic11.diagnostics import CompileError, Note, quotas
from ic11.preprocess.punctuators import UPDATES, Infix, Prefix, Selector
from ic11.semantics import declarators, initializers, members, slips, typed
from ic11.semantics.advice import NO_STRINGS
from ic11.semantics.context import Context, Meaning
from ic11.semantics.devices import access, shared
from ic11.semantics.library import builtins, strings
from ic11.semantics.library.arity import check_argument_count
from ic11.semantics.typed import Expression
from ic11.semantics.types import INT, NUM, Array, Pointer, Signature, Struct, Type, compatible
from ic11.semantics.values import operators
from ic11.semantics.values.constants import number_of
from ic11.semantics.values.conversions import as_condition, cast, change_type, convert, integer, reject_part
from ic11.semantics.values.integers import literal_type, promoted
from ic11.semantics.values.views import decay
from ic11.syntax import nodes
from ic11_emulator.game.limits import INTEGER_LIMIT

_STEPS = {Prefix.INCREMENT: Infix.ADD, Prefix.DECREMENT: Infix.SUBTRACT}


def check(context: Context, node: nodes.Expression) -> Expression:
    """What `Context.check` calls."""
    context.depth += 1
    if context.depth > quotas.OPERATOR_CHAIN:
        message = f"this expression chains more than the limit of {quotas.OPERATOR_CHAIN:,} operators"
        raise CompileError.at(node.span, message)
    result = _check(context, node)
    context.depth -= 1
    return result


def _check(context: Context, node: nodes.Expression) -> Expression:
    match node:
        case nodes.Name():
            return _name(context, node)
        case nodes.Number():
            return _number(context, node)
        case nodes.Binary():
            return _binary(context, node)
        case nodes.Member():
            return _member(context, node)
        case nodes.Call():
            return _call(context, node)
        case nodes.Parenthesized():
            return check(context, node.inner)
        case nodes.Unary():
            return _unary(context, node)
        case nodes.Index():
            return _index(context, node)
        case nodes.Conditional():
            test = as_condition(context.value(node.condition))
            if_true, if_false = context.value(node.if_true), context.value(node.if_false)
            return operators.conditional(test, if_true, if_false, node.span, context.log)
        case nodes.Cast():
            target = declarators.type_name(context, node.type)
            return cast(context.value(node.operand), target, node.span, context.log)
        case nodes.TypeQuery():
            size = _size_of(declarators.type_name(context, node.type), node)
            return size if node.operator is Prefix.SIZEOF else integer(node.span, 1)
        case nodes.OffsetQuery():
            return integer(node.span, members.offset_of(context, declarators.type_name(context, node.type), node.path))
        case nodes.CompoundLiteral():
            return initializers.compound_literal(context, node)
        case nodes.Generic():
            return _generic(context, node)
    assert isinstance(node, nodes.String)
    return strings.literal(context, node)


def _number(context: Context, node: nodes.Number) -> Expression:
    if isinstance(node.value, float):
        if math.isinf(node.value):
            message = "this number is too large for 'num', so it is infinity"
            context.log.warn("infinite-literal", node.span, message, "write INFINITY if that is meant")
        return typed.Constant(node.span, NUM, node.value)
    if node.value >= INTEGER_LIMIT:
        raise CompileError.at(node.span, "this number is too large for 'int', which ends below 2^53")
    kind = literal_type(node.value, node.is_unsigned, node.is_long, node.is_pattern)
    return typed.Constant(node.span, kind, float(node.value))


def _name(context: Context, node: nodes.Name) -> Expression:
    binding = context.find(node)
    if binding is None:
        return builtins.name(context, node)
    if binding.meaning is Meaning.ENUMERATOR:
        return typed.Constant(node.span, binding.type, float(binding.value))
    symbol = binding.symbol
    if symbol is None:
        raise CompileError.at(node.span, f"'{node.text}' is a type, not a value")
    symbol.is_mentioned = True
    if context.is_evaluated and symbol.first_use is None:
        symbol.first_use = node.span
    if isinstance(symbol, typed.SharedVariable):
        return shared.use(symbol, node.span)
    if isinstance(symbol, typed.Function):
        return typed.FunctionUse(node.span, binding.type, symbol)
    return typed.VariableUse(node.span, binding.type, symbol, symbol.is_constant and symbol.defined_in == context.unit)


def _unary(context: Context, node: nodes.Unary) -> Expression:
    span = node.span
    if node.operator is Prefix.SIZEOF:
        with context.unevaluated():
            operand = check(context, node.operand)
        reject_part(operand)
        if isinstance(operand, typed.String):
            raise CompileError.at(operand.span, *NO_STRINGS)
        if isinstance(operand, typed.BitField):
            raise CompileError.at(span, "a bit-field has no size in cells")
        return _size_of(operand.type, node)
    if node.operator is Prefix.ADDRESS:
        inner = nodes.unwrap(node.operand)
        target = _index(context, inner, is_addressed=True) if isinstance(inner, nodes.Index) else check(context, inner)
        return operators.take_address(target, span)
    if node.operator in _STEPS:
        target = check(context, node.operand)
        one = integer(span, 1)
        return operators.update(_STEPS[node.operator], target, one, span, span, context.log, node.is_postfix)
    operand = check(context, node.operand)
    if node.operator is Prefix.DEREFERENCE and shared.is_array(operand):  # As in `sizeof a / sizeof *a`.
        return shared.element(operand, integer(span, 0), span)
    return operators.unary(node.operator, decay(operand), span)


def _size_of(kind: Type, node: nodes.Expression) -> Expression:
    if not kind.is_complete:
        raise CompileError.at(node.span, f"the type '{kind}' has no size")
    return integer(node.span, kind.size)


def _binary(context: Context, node: nodes.Binary) -> Expression:
    operator, span, at, log = node.operator, node.span, node.operator_span, context.log
    if operator is Infix.ASSIGN or operator in UPDATES:
        target, operand = check(context, node.left), context.value(node.right)
        if operator is Infix.ASSIGN:
            return operators.assign(target, operand, span, log)
        return operators.update(UPDATES[operator], target, operand, span, at, log)
    left, right = context.value(node.left), context.value(node.right)
    slips.check_binary(node, log)
    if operator in (Infix.AND, Infix.OR):
        return typed.Logical(span, INT, operator, as_condition(left), as_condition(right))
    if operator is Infix.COMMA:
        return typed.Comma(span, right.type.unqualified(), left, right)
    return operators.binary(operator, left, right, span, at, log)


def _index(context: Context, node: nodes.Index, is_addressed: bool = False) -> Expression:
    """With `is_addressed`, only the element's address is taken, so it may be the one just past the end."""
    base = check(context, node.base)
    if access.is_indexable(base):
        return access.index(context, base, context.value(node.index), node.span)
    if shared.is_array(base):
        index = context.value(node.index)
        _warn_of_range(context, base.type, index, is_addressed)
        return shared.element(base, index, node.span)
    pointer, index = decay(base), context.value(node.index)
    if (pointer.type.kind == "pointer") == (index.type.kind == "pointer"):
        if pointer.type.kind == "pointer":
            raise CompileError.at(index.span, f"an index must be an integer, not '{index.type}'")
        notes = ["a device has '.slot[i]' and '.memory[i]'"] if base.type.kind == "Device" else []
        raise CompileError.at(base.span, f"cannot index '{base.type}', which is not an array or a pointer", *notes)
    _warn_of_range(context, base.type, index, is_addressed)
    address = operators.binary(Infix.ADD, pointer, index, node.span, node.span, context.log)
    return operators.unary(Prefix.DEREFERENCE, address, node.span)


def _warn_of_range(context: Context, whole: Type, index: Expression, is_addressed: bool) -> None:
    if isinstance(whole, Array) and whole.length is not None:
        position = number_of(index)
        if position is not None and context.is_evaluated and not 0 <= position < whole.length + is_addressed:
            message = f"index {position:.0f} is outside the array, whose elements are 0 to {whole.length - 1}"
            context.log.warn("index-range", index.span, message)


def _member(context: Context, node: nodes.Member) -> Expression:
    if node.operator is Selector.MEMBER and (member := builtins.enum_member(context, node)):
        return member
    base, name = check(context, node.base), node.name
    if node.operator is Selector.POINTED_MEMBER:
        base = decay(base)
        if not isinstance(base.type, Pointer):
            raise CompileError.at(name.span, f"'->' needs a pointer, but this is '{base.type}'; use '.'")
        base = typed.Dereference(base.span, base.type.target, base)
    if access.has_properties(base):
        return access.member(context, base, name, node.span)
    kind = base.type
    if not isinstance(kind, Struct):
        reject_part(base)
        advice = "; use '->'" if isinstance(kind, Pointer) and node.operator is Selector.MEMBER else ""
        raise CompileError.at(name.span, f"'{kind}' is not a struct or a device, so it has no '{name.text}'{advice}")
    if isinstance(base, typed.SharedAccess):
        return shared.member(base, name, node.span)
    return members.select(base, name, node.span)


def _call(context: Context, node: nodes.Call) -> Expression:
    name = nodes.unwrap(node.callee)
    if isinstance(name, nodes.Name) and builtins.is_function(name.text) and context.find(name) is None:
        return builtins.call(context, name, node)
    callee = context.value(node.callee)
    title = f"'{name.text}'" if isinstance(name, nodes.Name) else "this function"
    signature = callee.type.target if isinstance(callee.type, Pointer) else None
    if not isinstance(signature, Signature):
        notes = []
        if isinstance(name, nodes.Name) and builtins.is_function(name.text):
            notes = [f"the program's own {title} hides the builtin"]
        elif isinstance(callee, typed.Access):
            notes = ["a property takes no parentheses: read it as 'd0.On', and write it as 'd0.On = 1'"]
        raise CompileError.at(callee.span, f"cannot call '{callee.type}', which is not a function", *notes)
    if signature.result.kind != "void" and not signature.result.is_complete:
        raise CompileError.at(node.span, f"{title} returns the incomplete type '{signature.result}'")
    call = typed.Call(node.span, signature.result, callee, [context.value(each) for each in node.arguments])
    if signature.parameters is None:
        call.arguments = [_promote(argument) for argument in call.arguments]
        context.linker.unchecked_calls.append(call)
        return call
    declared = [Note(f"{title} is declared here", call.function.span)] if call.function else []
    check_argument_count(node, title, len(signature.parameters), declared)
    call.arguments = [
        convert(argument, parameter, f"for argument {number} of {title}", context.log)
        for number, (argument, parameter) in enumerate(zip(call.arguments, signature.parameters, strict=True), 1)
    ]
    return call


def _promote(argument: Expression) -> Expression:
    if argument.type.kind == "void":
        raise CompileError.at(argument.span, "cannot pass 'void' as an argument")
    return change_type(argument, promoted(argument.type)) if argument.type.is_integer else argument


def _generic(context: Context, node: nodes.Generic) -> Expression:
    with context.unevaluated():
        control = context.value(node.control).type.unqualified()
    listed: list[Type] = []
    defaults = [result for name, result in node.associations if name is None]
    chosen = defaults[0] if defaults else None
    if len(defaults) > 1:
        raise CompileError.at(defaults[1].span, "'_Generic' already has a 'default'")
    for name, result in node.associations:
        if name is None:
            continue
        kind = declarators.type_name(context, name)
        if not kind.is_complete:
            raise CompileError.at(name.span, f"'_Generic' cannot select the incomplete type '{kind}'")
        if any(compatible(kind, other) for other in listed):
            note = "'char', 'short', 'int' and 'long' count as one type here, and so do 'float', 'double' and 'num'"
            raise CompileError.at(name.span, f"'_Generic' already has a case for '{kind}'", note)
        listed.append(kind)
        if compatible(kind, control):
            chosen = result
    if chosen is None:
        raise CompileError.at(node.control.span, f"'_Generic' has no case for '{control}'")
    with context.unevaluated():
        for _, result in node.associations:
            if result is not chosen:
                check(context, result)
    return check(context, chosen)
