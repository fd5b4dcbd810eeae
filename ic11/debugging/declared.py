"""What the names of one C program mean, and the check of an expression that is typed while it runs."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import ic11.frontend as frontend
from ic11.diagnostics import DISK, CompileError, Files, Log, Source, Span
from ic11.options import Options
from ic11.preprocess import Token
from ic11.preprocess.lexer import lex_lines
from ic11.preprocess.macros import Macros
from ic11.semantics import expressions, typed
from ic11.semantics.checker import TYPE_NAMES
from ic11.semantics.context import Context, Index, Meaning, Scope
from ic11.semantics.linking import Linker
from ic11.semantics.types import VOID, Signature
from ic11.semantics.values import operators
from ic11.semantics.values.conversions import reject_part
from ic11.semantics.values.views import decay
from ic11.syntax import nodes, parse
from ic11_emulator.errors import SetupError

LONGEST_EXPRESSION = 500
"""In characters."""


class Symbols:
    """The program is analysed only when something is asked, which most runs never do."""

    def __init__(self, sources: Sequence[Source], options: Options, files: Files = DISK) -> None:
        self.sources, self.options, self.files = sources, options, files

    @cached_property
    def analysis(self) -> frontend.Analysis:
        return frontend.analyse(self.sources, self.options, self.files)

    @cached_property
    def variables(self) -> list[typed.Variable]:
        """Those that have a name. Marks know each by its position here."""
        return list(self.scopes_of)

    @cached_property
    def numbers(self) -> dict[typed.Variable, int]:
        return {variable: number for number, variable in enumerate(self.variables)}

    @cached_property
    def scopes_of(self) -> dict[typed.Variable, Scope]:
        """The first scope that declares each variable. The parameters of a prototype are none."""
        found: dict[typed.Variable, Scope] = {}
        for scope in self.analysis.names.scopes:
            for binding in scope.names.values():
                if isinstance(binding.symbol, typed.Variable):
                    found.setdefault(binding.symbol, scope)
        return {each: scope for each, scope in found.items() if each.is_static or self._owner_of(each)}

    @cached_property
    def file_scopes(self) -> list[Scope]:
        return [scope for scope in self.analysis.names.scopes if scope.parent is None]

    @cached_property
    def owners(self) -> dict[typed.Variable, str]:
        """The function of each local variable, static or not."""
        return {variable: owner for variable in self.variables if (owner := self._owner_of(variable))}

    def key_of(self, variable: typed.Variable) -> tuple[str | None, str]:
        """Its function and its name, by which a place finds it in any program."""
        return self.owners.get(variable), variable.name

    def _owner_of(self, variable: typed.Variable) -> str | None:
        functions = self.analysis.program.functions if variable.linkage is None else ()
        return next((each.name for each in functions if _covers(each.span.to(each.end), variable.span)), None)

    def scope_at(self, span: Span | None) -> Scope:
        """The innermost. Text in a header that is in no function counts to the file that included it."""
        while span is not None:
            if inside := [scope for scope in self.analysis.names.scopes if _covers(scope.span, span)]:
                return inside[-1]
            span = span.source.included_from
        return self.file_scopes[0]

    def check(
        self, text: str, scope: Scope, rewrite: Callable[[list[Token]], list[Token]] = lambda tokens: tokens
    ) -> typed.Expression:
        """The compiler's own checker does it, so the expression means what it would in the program."""
        if len(text) > LONGEST_EXPRESSION:
            raise SetupError(f"an expression may have {LONGEST_EXPRESSION} characters, and this has {len(text):,}")
        *_, file_scope = scope.chain()
        unit = self.file_scopes.index(file_scope)
        file, log = self.analysis.units[unit].file, Log()
        context = Context(unit, file, Linker(set()), Index(), log, (), lambda name: None, expressions.check)
        context.function = typed.Function("", Signature(VOID, ()), file_scope.span)
        macros = Macros(log, {})
        macros.defined |= file.macros
        try:
            with frontend.room_for_trees():
                tokens = rewrite([*macros.expand(_tokens(text))])
                context.scope = context.file_scope = _flattened(scope)
                node = _parse(tokens, context.scope, log)
                log.check()
                expression = context.check(node)
                reject_part(expression)
        except CompileError as error:
            log.absorb(error)
        _refuse_mistakes(log)
        return expression


def assignment(target: typed.Expression, value: typed.Expression) -> typed.Expression:
    """With C's conversions. Raises `SetupError`."""
    log = Log()
    try:
        change = operators.assign(target, decay(value), value.span, log)
    except CompileError as error:
        log.absorb(error)
    _refuse_mistakes(log)
    return change


def _refuse_mistakes(log: Log) -> None:
    """A constant index outside its array would show some other variable, and `293,15` would be 15."""
    for each in log.diagnostics:
        if each.severity == "error" or each.name in ("index-range", "decimal-comma"):
            raise SetupError(each.message)


def _covers(outer: Span, inner: Span) -> bool:
    return outer.source is inner.source and outer.start <= inner.start < outer.end


def _flattened(scope: Scope) -> Scope:
    """A copy, since the checker binds a name that it finds undeclared."""
    copy = Scope(scope.span)
    for each in reversed([*scope.chain()]):
        copy.names |= each.names
        copy.tags |= each.tags
    return copy


def _tokens(text: str) -> Iterator[Token]:
    return (token for line in lex_lines(Source("<expression>", text)) for token in line)


def _parse(tokens: list[Token], scope: Scope, log: Log) -> nodes.Expression:
    """The grammar reads only whole files, so this is the one statement of a function."""
    if not tokens or any(token.type in (";", "{", "}") for token in tokens):
        raise SetupError("expected one expression")
    type_names = [name for name in TYPE_NAMES if name not in scope.names]
    type_names += [name for name, binding in scope.names.items() if binding.meaning is Meaning.TYPEDEF]
    end = Token("end", "", tokens[-1].span.after())
    match parse([*_tokens("void __ic11_expression(void) {"), *tokens, *_tokens(";}"), end], type_names, log):
        case [nodes.FunctionDefinition(body=nodes.Block(items=[nodes.ExpressionStatement(expression=found)]))] if found:
            return found
    log.check()
    raise SetupError("expected one expression")
