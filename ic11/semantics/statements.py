"""Decides where each jump in a function's body leads, and whether each statement may stand where it does.

Blocks dissolve into lists once their names are resolved, and `break`, `continue` and `case` become gotos and labels.
That leaves lowering with one kind of jump, and lets a `case` stand anywhere inside its `switch`, as C does.
"""

from ic11.diagnostics import CompileError, Note, suggest
from ic11.semantics import assembly, declarations, declarators, slips, typed
from ic11.semantics.context import Context
from ic11.semantics.types import INT, Type
from ic11.semantics.values.constants import require_integer
from ic11.semantics.values.conversions import as_condition, as_integer, change_type, convert, integer
from ic11.semantics.values.integers import promoted
from ic11.syntax import nodes
from ic11.syntax.nodes import Keyword


def check_body(context: Context, function: typed.Function, body: nodes.Block) -> list[typed.Statement]:
    """The current scope holds the parameters. Errors are logged, not raised."""
    failures, first_variable = context.failures, len(context.program.variables)
    checker = _BodyChecker(context, function)
    statements = checker.items(body.items)
    checker.check_labels()
    if context.failures == failures:  # Otherwise a use may lie in what could not be checked.
        for variable in context.program.variables[first_variable:]:
            if variable.defined_in is not None and not variable.linkage and not variable.is_mentioned:
                context.log.warn("unused-variable", variable.span, f"the variable '{variable.name}' is never used")
    return statements


class _BodyChecker:
    def __init__(self, context: Context, function: typed.Function) -> None:
        self._context = context
        self._function = function
        self._labels: dict[str, typed.Label] = {}  # Until a label is placed, its span is that of its first goto.
        self._placed: set[str] = set()
        self._targeted: set[str] = set()
        self._enclosing: list[typed.Loop | typed.Switch] = []

    def check_labels(self) -> None:
        for name, label in self._labels.items():
            if name not in self._placed:
                suggestion = suggest(name, sorted(self._placed))
                self._context.log.error(label.span, f"this function has no label '{name}'{suggestion}")
            elif name not in self._targeted and self._targeted <= self._placed:  # Or a misspelt goto may mean it.
                message = f"no 'goto' names the label '{name}'{suggest(name, ['default'])}"
                self._context.log.warn("unused-label", label.span, message)

    def items(self, items: list[nodes.Statement]) -> list[typed.Statement]:
        statements: list[typed.Statement] = []
        for item in items:
            with self._context.recovering():
                statements += self._statement(item)
        return statements

    def _nested(self, node: nodes.Statement | None) -> list[typed.Statement]:
        if node is None:
            return []
        with self._context.entering(node.span):
            return self.items(node.items if isinstance(node, nodes.Block) else [node])

    def _statement(self, node: nodes.Statement) -> list[typed.Statement]:
        context = self._context
        match node:
            case nodes.ExpressionStatement(expression=expression):
                return [typed.Evaluate(node.span, self._discarded(expression))] if expression else []
            case nodes.Declaration():
                return declarations.declare(context, node)
            case nodes.If():
                slips.check_if(node, context.log)
                with context.entering(node.span):
                    branches = [(self._condition(test), self._nested(body)) for test, body in node.branches]
                    return [typed.If(node.span, branches, self._nested(node.otherwise))]
            case nodes.Block():
                return self._nested(node)
            case nodes.Jump():
                return [self._return(node) if node.keyword is Keyword.RETURN else self._goto(node)]
            case nodes.Loop():
                with context.entering(node.span):
                    return self._loop(node)
            case nodes.Switch():
                with context.entering(node.span):
                    return [self._switch(node)]
            case nodes.Labeled():
                return [*map(self._label, node.labels), *self.items([node.statement])]
            case nodes.Asm():
                return [assembly.check_asm(context, node)]
            case nodes.StaticAssert():
                declarators.static_assert(context, node)
                return []
        assert isinstance(node, nodes.FunctionDefinition)
        declarations.mark_faulty(context, node.declarator)
        raise CompileError.at(node.declarator.span, "a function cannot be defined inside another")

    def _discarded(self, node: nodes.Expression) -> typed.Expression:
        value = self._context.value(node)
        if isinstance(value, typed.AddressOf) and isinstance(value.target, typed.FunctionUse):
            name = value.target.function.name
            if name == "yield":  # As IC10 spells it. A loop without its pause is too wrong for a mere warning.
                raise CompileError.at(node.span, "'yield' is a function here; write 'yield();'")
            self._context.log.warn("no-effect", node.span, f"this names '{name}', but calling it takes parentheses")
        slips.check_discarded(node, self._context.log)
        return value

    def _condition(self, node: nodes.Expression) -> typed.Expression:
        with self._context.recovering():
            slips.check_condition(node, self._context.log)
            return as_condition(self._context.value(node))
        return integer(node.span, 0)

    def _loop(self, node: nodes.Loop) -> list[typed.Statement]:
        if isinstance(node.start, nodes.Declaration):
            start = declarations.declare(self._context, node.start, in_for=True)
        else:
            start = self.items([node.start] if node.start else [])
        tests_first = node.keyword is not Keyword.DO
        loop = typed.Loop(node.span, None, [], None, tests_first, typed.Label(node.span), typed.Label(node.span))
        if node.condition is not None and tests_first:
            loop.condition = self._condition(node.condition)
        if node.step is not None:
            with self._context.recovering():
                loop.step = self._discarded(node.step)
        self._check_inside(loop, node.body)
        if node.condition is not None and not tests_first:
            loop.condition = self._condition(node.condition)
        return [*start, loop]

    def _switch(self, node: nodes.Switch) -> typed.Statement:
        switch = typed.Switch(node.span, integer(node.span, 0), {}, None, [], typed.Label(node.span))
        with self._context.recovering():
            switch.control = as_integer(self._context.value(node.control), "the value of a 'switch'")
        self._check_inside(switch, node.body)
        return switch

    def _check_inside(self, owner: typed.Loop | typed.Switch, body: nodes.Statement) -> None:
        self._enclosing.append(owner)
        owner.body = self._nested(body)
        self._enclosing.pop()

    def _label(self, node: nodes.Label) -> typed.Label:
        with self._context.recovering():
            return self._named_label(node) if node.keyword is Keyword.LABEL else self._case(node)
        return typed.Label(node.span)

    def _named_label(self, node: nodes.Label) -> typed.Label:
        assert isinstance(node.value, nodes.Name)
        name = node.value.text
        label = self._labels.setdefault(name, typed.Label(node.span))
        if name in self._placed:
            earlier = Note("the earlier one is here", label.span)
            raise CompileError.at(node.span, f"this function already has a label '{name}'", earlier)
        self._placed.add(name)
        label.span = node.span
        return label

    def _case(self, node: nodes.Label) -> typed.Label:
        switch = next((each for each in reversed(self._enclosing) if isinstance(each, typed.Switch)), None)
        if switch is None:
            raise CompileError.at(node.span, f"'{node.keyword.value}' must be inside a 'switch'")
        label = typed.Label(node.span)
        if node.value is None:
            first, what = switch.default or label, "a 'default'"
            switch.default = first
        else:
            value = _case_value(self._context.value(node.value), switch.control.type)
            first, what = switch.cases.setdefault(float(value), label), f"a case for {value}"
        if first is not label:
            earlier = Note("the earlier one is here", first.span)
            raise CompileError.at(node.span, f"this 'switch' already has {what}", earlier)
        return label

    def _goto(self, node: nodes.Jump) -> typed.Statement:
        if isinstance(node.operand, nodes.Name):
            self._targeted.add(node.operand.text)
            return typed.Goto(node.span, self._labels.setdefault(node.operand.text, typed.Label(node.operand.span)))
        for owner in reversed(self._enclosing):
            if node.keyword is Keyword.BREAK:
                return typed.Goto(node.span, owner.exit)
            if isinstance(owner, typed.Loop):
                return typed.Goto(node.span, owner.next_round)
        owners = "a loop or a 'switch'" if node.keyword is Keyword.BREAK else "a loop"
        raise CompileError.at(node.span, f"'{node.keyword.value}' must be inside {owners}")

    def _return(self, node: nodes.Jump) -> typed.Statement:
        name, result = self._function.name, self._function.type.result
        if node.operand is None:
            if result.kind != "void":
                raise CompileError.at(node.span, f"'{name}' returns '{result}', so this 'return' needs a value")
            return typed.Return(node.span, None)
        value = self._context.value(node.operand)
        if result.kind == "void":
            raise CompileError.at(node.operand.span, f"'{name}' returns 'void', so this 'return' cannot have a value")
        return typed.Return(node.span, convert(value, result, f"for the result of '{name}'", self._context.log))


def _case_value(value: typed.Expression, control: Type) -> int:
    """As in C it takes the control's type, so that a hash matches whether the control holds it signed or unsigned."""
    what = "the value of a 'case'"
    require_integer(value, what)
    is_word = control.wraps and control.width == INT.width
    return require_integer(change_type(value, control.unqualified() if is_word else promoted(control)), what)
