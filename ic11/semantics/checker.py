"""Decides the order in which a program is checked: file by file, and declaration by declaration.

C reads from top to bottom, and so does this, with one exception. A function may be used above its definition, so
the first use of its name checks its head ahead of its turn. If that head mentions a type or a constant that is
still to come, the declarations in between are checked first. Bodies always wait for their turn.

An error abandons one declaration or statement, and the check goes on, so that a compile reports all that it can.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from ic11.diagnostics import CompileError, Log
from ic11.preprocess import Preprocessed
from ic11.semantics import declarations, declarators, expressions, statements, typed
from ic11.semantics.advice import LEFT_OUT_TYPES
from ic11.semantics.context import Binding, Context, Index
from ic11.semantics.linking import Linker
from ic11.semantics.types import TYPES, Signature
from ic11.syntax import nodes

TYPE_NAMES = (*TYPES, *LEFT_OUT_TYPES)
"""What the parser must take for types. Those that are left out are included, so that the error can say so."""


class Unit(NamedTuple):
    file: Preprocessed
    declarations: list[nodes.Statement]


def check_program(units: Sequence[Unit], index: Index, log: Log) -> typed.Program:
    """The result is complete only if no error was logged. The index is filled in either way."""
    exported = {
        name
        for unit in units
        for name, node in _definitions(unit).items()
        if all(keyword.text != "static" for keyword in node.specifiers.keywords)
    }
    linker = Linker(exported)
    for number, unit in enumerate(units):
        _UnitChecker(number, unit, linker, index, log).run()
        linker.finish_unit(number, log)
    linker.finish(log)
    return linker.program


def _definitions(unit: Unit) -> dict[str, nodes.FunctionDefinition]:
    found: dict[str, nodes.FunctionDefinition] = {}
    for node in unit.declarations:
        if isinstance(node, nodes.FunctionDefinition) and node.declarator.name is not None:
            found.setdefault(node.declarator.name.text, node)
    return found


class _UnitChecker:
    def __init__(self, number: int, unit: Unit, linker: Linker, index: Index, log: Log) -> None:
        self._declarations = unit.declarations
        self._definitions = _definitions(unit)
        self._context = Context(
            number, unit.file, linker, index, log, self._definitions.keys(), self._declare_ahead, expressions.check
        )
        self._positions = {node: position for position, node in enumerate(unit.declarations)}
        self._waiting = deque(
            (position, node) for node, position in self._positions.items() if isinstance(node, nodes.Declaration)
        )
        self._declared_names = {each.name.text for _, node in self._waiting for each in node.declarators if each.name}
        self._started: set[nodes.Statement] = set()
        self._heads: dict[nodes.FunctionDefinition, tuple[typed.Function, declarators.Parameters]] = {}

    def run(self) -> None:
        for node in self._declarations:
            self._declare(node)
            if isinstance(node, nodes.FunctionDefinition) and node in self._heads:
                self._check_body(node, *self._heads[node])

    def _declare(self, node: nodes.Statement) -> None:
        """Check all of a declaration but a function's body, unless that has been done ahead of its turn."""
        context = self._context
        if node in self._started:
            return
        self._started.add(node)
        with context.recovering():
            if isinstance(node, nodes.FunctionDefinition):
                self._heads[node] = self._head(node)
            elif isinstance(node, nodes.Declaration):
                declarations.declare(context, node)
            elif isinstance(node, nodes.StaticAssert):
                declarators.static_assert(context, node)
        if isinstance(node, nodes.FunctionDefinition):
            declarations.mark_faulty(context, node.declarator)

    def _declare_ahead(self, name: str) -> Binding | None:
        """Declare a function that is used above its definition, and what stands between if its head needs that."""
        context, definition = self._context, self._definitions.get(name)
        if definition is None or definition in self._started:
            return None
        outer = context.function, context.is_evaluated
        context.function, context.is_evaluated = None, True
        with context.entering(context.file_scope):
            if name in self._declared_names or self._needs_later_names(definition):
                while self._waiting and self._waiting[0][0] < self._positions[definition]:
                    self._declare(self._waiting.popleft()[1])
            self._declare(definition)
        context.function, context.is_evaluated = outer
        return context.file_scope.names[name]

    def _needs_later_names(self, definition: nodes.FunctionDefinition) -> bool:
        """Whether the head of a function mentions a type or a constant that is not yet declared."""
        scope = self._context.file_scope
        pending: list[object] = [definition.specifiers, definition.declarator]
        while pending:
            match node := pending.pop():
                case nodes.Struct(tag=tag) | nodes.Enum(tag=tag):
                    if tag is not None and not (tag.text in scope.tags and scope.tags[tag.text].is_defined):
                        return True
                case nodes.Name():
                    if node.text not in scope.names and (node.text not in TYPES or node.text in self._declared_names):
                        return True
                    kind = scope.names[node.text].type if node.text in scope.names else None
                    if kind is not None and kind.kind == "struct" and not kind.is_complete:
                        return True
                case nodes.Specifiers():
                    pending.append(node.named)
                case nodes.Declarator():
                    pending += node.derivations
                case nodes.ArrayOf():
                    pending.append(node.length)
                case nodes.FunctionOf():
                    pending += node.parameters or ()
                case nodes.TypeName() | nodes.Expression():
                    pending += vars(node).values()
        return False

    def _head(self, node: nodes.FunctionDefinition) -> tuple[typed.Function, declarators.Parameters]:
        context, name = self._context, node.declarator.name
        assert name is not None
        specified = declarators.specifiers(context, node.specifiers)
        kind, parameters = declarators.derive(context, specified.type, node.declarator)
        if not isinstance(kind, Signature) or parameters is None:
            note = "a function has its parameters after its name, or '(void)' for none"
            raise CompileError.at(name.span, f"'{name.text}' has a body, but is not declared as a function", note)
        kind = Signature(kind.result, kind.parameters or ())
        function = declarations.declare_function(context, specified, name, kind)
        is_inline, is_repeat = "inline" in specified.modifiers, function.defined_in is not None
        in_other_file = function.defined_in != context.unit
        if is_repeat and not (in_other_file and (is_inline or function.is_inline)):
            raise declarations.redefinition(function, name.span, in_other_file)
        if is_repeat:  # Each file may have its own text of an inline function, and C lets a call use any.
            function = typed.Function(name.text, kind, name.span)
        function.type, function.span, function.defined_in, function.is_inline = kind, name.span, context.unit, is_inline
        function.parameters = parameters.variables
        if kind.result.kind != "void" and not kind.result.is_complete:
            raise CompileError.at(name.span, f"'{name.text}' returns the incomplete type '{kind.result}'")
        for parameter in parameters.variables:
            if not parameter.name:
                raise CompileError.at(parameter.span, "a parameter of a function with a body needs a name")
            if not parameter.type.is_complete:
                raise CompileError.at(parameter.span, f"'{parameter.name}' has the incomplete type '{parameter.type}'")
            context.spend_copy(parameter.type.size, parameter.span)
        context.program.variables += parameters.variables
        return function, parameters

    def _check_body(
        self, node: nodes.FunctionDefinition, function: typed.Function, parameters: declarators.Parameters
    ) -> None:
        context = self._context
        context.function = function
        parameters.scope.span = parameters.scope.span.to(node.span)
        with context.entering(parameters.scope):
            function.body = statements.check_body(context, function, node.body)
        function.end = node.span._replace(start=node.span.end - 1)
        context.function = None
