"""Decides which part of an object each value of an initialiser sets (C17 6.7.9).

Braces may be left out and designators may jump about, so the shape of the text says little about the object. It is
flattened into values at offsets, in the order of the text. No later stage then needs to know about braces.
"""

from ic11.diagnostics import CompileError, Span
from ic11.preprocess.punctuators import Selector
from ic11.semantics import declarators, typed
from ic11.semantics.advice import NO_STRINGS
from ic11.semantics.context import Context, already_reported
from ic11.semantics.members import check_size, lacks_parts, member_path, within_limits
from ic11.semantics.types import Array, Bits, Struct, Tag, Type, compatible
from ic11.semantics.values.constants import NotConstant, fill, follows_settings, require_integer
from ic11.semantics.values.conversions import convert, is_null
from ic11.semantics.values.operators import convert_for_field
from ic11.syntax import nodes
from ic11.syntax.mistakes import decimal_comma_after


class _Cursor:
    """A position among the elements or members of one aggregate."""

    def __init__(self, whole: Array | Struct, offset: int) -> None:
        self.whole = whole
        self.offset = offset
        self.index = 0

    @property
    def is_past_end(self) -> bool:
        if isinstance(self.whole, Array):
            return self.whole.length is not None and self.index >= self.whole.length
        fields = self.whole.layout.fields
        return self.index >= len(fields) or not fields[self.index].type.is_complete

    @property
    def bits(self) -> Bits | None:
        return self.whole.layout.fields[self.index].bits if isinstance(self.whole, Struct) else None

    def advance(self) -> None:
        """A union takes one value."""
        whole = self.whole
        self.index = len(whole.layout.fields) if isinstance(whole, Struct) and whole.is_union else self.index + 1

    def current(self) -> tuple[Type, int]:
        if isinstance(self.whole, Array):
            return self.whole.element, self.offset + self.index * self.whole.element.size
        field = self.whole.layout.fields[self.index]
        return field.type, self.offset + field.offset


def check(
    context: Context, kind: Type, node: nodes.Expression | nodes.InitializerList
) -> tuple[Type, typed.Initializer]:
    """The values, and the type with its length filled in if it is an array that had none."""
    if isinstance(node, nodes.Expression):
        value = context.value(node)
        if kind.kind == "array" and isinstance(value, typed.String):
            raise CompileError.at(node.span, *NO_STRINGS)
        if kind.kind == "array":
            raise CompileError.at(node.span, "an array is initialised with a list in braces")
        return kind, [(0, convert(value, kind, "in this initialiser", context.log))]
    flattener = _Flattener(context)
    flattener.braces(kind, 0, node)
    if isinstance(kind, Array) and kind.length is None:
        length = max(flattener.given) // kind.element.size + 1
        kind = within_limits(Array(kind.element, length), node.span)
    return kind, flattener.values


def settle(
    context: Context, variable: typed.Variable, initializer: typed.Initializer, what: str, *notes: str, may_vary: bool
) -> None:
    """Give a static variable or a `constexpr` its value. One that `may_vary` can take it from settings."""
    try:
        try:
            variable.cells = fill(initializer, variable.type.size, allows_settings=may_vary)
        except NotConstant as failure:
            if failure.is_undefined or not (may_vary and True in [follows_settings(each) for _, each in initializer]):
                raise
            variable.cells, variable.is_calculated = [], True
            context.program.prologue.append(typed.Declare(variable.span, variable, initializer))
    except NotConstant as failure:
        raise failure.refuse(what, *notes) from None


def compound_literal(context: Context, node: nodes.CompoundLiteral) -> typed.Expression:
    kind = declarators.type_name(context, node.type)
    if not kind.is_complete and kind.kind != "array":
        raise CompileError.at(node.type.span, f"a compound literal cannot have the type '{kind}'")
    kind, initializer = check(context, kind, node.initializer)
    context.spend_cells(kind.size, node.span)
    variable = typed.Variable("literal", kind, node.span, is_static=context.function is None)
    if variable.is_static:
        settle(context, variable, initializer, "a compound literal outside a function", may_vary=True)
    context.program.variables.append(variable)
    return typed.CompoundLiteral(node.span, kind, variable, initializer)


class _Flattener:
    """Within one pair of braces, a stack of cursors leads to the next part. The stack grows where braces are
    left out or a designator goes deeper, and shrinks as those aggregates fill up."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.values: typed.Initializer = []
        self.given: set[int] = set()  # The cells that have a value.
        self._chosen: dict[tuple[Tag, int], int] = {}  # The member that the union at each offset was last given.

    def braces(self, kind: Type, offset: int, node: nodes.InitializerList, bits: Bits | None = None) -> None:
        if not isinstance(kind, Array | Struct):
            self._place(kind, offset, self._context.value(_only_value(kind, node)), bits)
            return
        self._clear(kind, offset, node.span)  # These braces replace all of it.
        stack = [_Cursor(kind, offset)]
        for previous, item in zip([None, *node.items], node.items, strict=False):
            if item.designators:
                self._designate(stack, item)
            while stack[-1].is_past_end and len(stack) > 1:
                stack.pop()
                stack[-1].advance()
            if stack[-1].is_past_end:
                raise _excess(kind, item, previous)
            self._item(stack, item.value)
            stack[-1].advance()

    def _clear(self, kind: Type, offset: int, span: Span) -> None:
        if not self.given.isdisjoint(range(offset, offset + kind.size)):
            self._context.spend_copy(kind.size, span)
            self.values.append((offset, typed.Zero(span, kind)))

    def _item(self, stack: list[_Cursor], node: nodes.Expression | nodes.InitializerList) -> None:
        kind, offset = stack[-1].current()
        check_size(offset + kind.size, node.span)
        if isinstance(node, nodes.InitializerList):
            self._choose_members(stack, node.span)
            self.braces(kind, offset, node, stack[-1].bits)
            return
        value = self._context.value(node)
        while isinstance(kind, Array | Struct) and not compatible(kind.unqualified(), value.type.unqualified()):
            stack.append(_cursor(kind, offset))
            kind, offset = stack[-1].current()
        self._choose_members(stack, node.span)
        self._place(kind, offset, value, stack[-1].bits)

    def _choose_members(self, stack: list[_Cursor], span: Span) -> None:
        """A value for another member of a union discards what the earlier one was given."""
        for cursor in stack:
            if isinstance(cursor.whole, Struct) and cursor.whole.is_union:
                if self._chosen.get((cursor.whole.tag, cursor.offset)) != cursor.index:
                    self._clear(cursor.whole, cursor.offset, span)
                self._chosen[cursor.whole.tag, cursor.offset] = cursor.index

    def _place(self, kind: Type, offset: int, value: typed.Expression, bits: Bits | None) -> None:
        where, log = "in this initialiser", self._context.log
        if bits is not None:
            field = convert_for_field(value, kind, bits, where, log)
            value = typed.Insertion(value.span, field.type, field, bits)
        elif kind.is_handle and value.type.is_integer and is_null(value):  # So that `{0}` clears any struct.
            value = typed.Zero(value.span, kind)
        else:
            value = convert(value, kind, where, log)
        self.values.append((offset, value))
        self.given.update(range(offset, offset + kind.size))

    def _designate(self, stack: list[_Cursor], item: nodes.Designated) -> None:
        del stack[1:]
        for number, (selector, key) in enumerate(item.designators):
            if number:
                self._descend(stack, key.span)
            whole = stack[-1].whole
            if selector is Selector.ELEMENT and isinstance(whole, Array):
                stack[-1].index = require_integer(self._context.value(key), "the index of a designator")
                if stack[-1].index < 0 or stack[-1].is_past_end:
                    raise CompileError.at(key.span, f"index {stack[-1].index} is outside '{whole}'")
            elif selector is Selector.MEMBER and isinstance(whole, Struct) and isinstance(key, nodes.Name):
                *anonymous, last = member_path(whole, key)
                for position in anonymous:
                    stack[-1].index = position
                    self._descend(stack, key.span)
                stack[-1].index = last
                if stack[-1].is_past_end:
                    raise CompileError.at(key.span, f"'{key.text}' has no length, so it cannot be initialised")
            else:
                raise lacks_parts(whole, selector, key.span)

    @staticmethod
    def _descend(stack: list[_Cursor], span: Span) -> None:
        kind, offset = stack[-1].current()
        if not isinstance(kind, Array | Struct):
            raise CompileError.at(span, f"'{kind}' has no elements or members")
        stack.append(_cursor(kind, offset))


def _only_value(kind: Type, node: nodes.InitializerList) -> nodes.Expression:
    """That of a scalar in braces."""
    first = node.items[0]
    if len(node.items) > 1:
        raise _excess(kind, node.items[1], first)
    if first.designators or isinstance(first.value, nodes.InitializerList):
        raise CompileError.at(first.span, f"'{kind}' has no parts, so it takes a single value")
    return first.value


def _cursor(kind: Array | Struct, offset: int) -> _Cursor:
    if isinstance(kind, Struct) and kind.tag.is_faulty:
        raise already_reported()
    return _Cursor(kind, offset)


def _excess(kind: Type, item: nodes.Designated, previous: nodes.Designated | None) -> CompileError:
    if isinstance(kind, Struct) and kind.tag.is_faulty:
        return already_reported()
    advice = decimal_comma_after(previous.span) if previous else None
    return CompileError.at(item.span, f"too many values for '{kind}'", *([advice] if advice else []))
