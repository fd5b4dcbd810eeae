"""Lists what a C program names, with every place where each name is written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ic11.diagnostics import Source, Span
from ic11.frontend import Analysis
from ic11.language.answers import Entity, Kind, place_of
from ic11.language.receivers import Receiver, member_types
from ic11.preprocess.lexer import lex_lines, spell
from ic11.preprocess.macros import Macro
from ic11.semantics import typed
from ic11.semantics.context import Binding, Meaning
from ic11.semantics.types import Struct
from ic11.syntax import nodes


def find_entities(analysis: Analysis) -> list[Entity]:
    found = [*_macros(analysis), *_bound_names(analysis), *_tags_and_members(analysis), *_labels(analysis)]
    return [each._replace(mentions=mentions) for each in found if (mentions := _written(each.name, each.mentions))]


def _written(name: str, spans: Iterable[Span]) -> list[Span]:
    """What comes out of a macro was written in its body."""
    choices = ((span, span.expansion.spelling) if span.expansion else (span,) for span in spans)
    written = (next((span for span in each if span.text == name), None) for each in choices)
    return list({place_of(span): span for span in written if span}.values())


def kind_of(binding: Binding) -> Kind:
    if binding.meaning is Meaning.SYMBOL:
        return "function" if isinstance(binding.symbol, typed.Function) else "variable"
    return "type" if binding.meaning is Meaning.TYPEDEF else "constant"


def code_of(name: str, binding: Binding) -> str:
    symbol = binding.symbol
    if isinstance(symbol, typed.Function):
        return symbol.type.result.spell(f"{name}({', '.join(parameters_of(symbol)) or 'void'})")
    if binding.meaning is Meaning.ENUMERATOR:
        return f"{name} = {binding.value}"
    return binding.type.spell(name) if symbol else binding.span.source.line_text(binding.span.line).strip()


def parameters_of(function: typed.Function) -> list[str]:
    named = [each.type.spell(each.name) for each in function.parameters]
    return named or [str(each) for each in function.type.parameters or ()]


def code_of_macro(macro: Macro) -> str:
    parameters = "" if macro.parameters is None else f"({', '.join(macro.parameters)})"
    return f"#define {macro.name.text}{parameters} {spell(macro.body)}".rstrip()


def _bound_names(analysis: Analysis) -> Iterator[Entity]:
    uses: dict[object, list[Span]] = defaultdict(list)
    for name, binding in analysis.names.uses.items():
        uses[binding.symbol or place_of(binding.span)].append(name.span)
    files = [scope for scope in analysis.names.scopes if scope.parent is None]
    for unit, scope in zip(analysis.units, files, strict=False):  # A scope keeps only the last of several declarations.
        for name in _declared_in(unit.declarations):
            if (last := scope.names.get(name.text)) and last.symbol:
                uses[last.symbol].append(name.span)
    bindings = {
        binding.symbol or place_of(binding.span): (text, binding, scope.parent is None)
        for scope in analysis.names.scopes
        for text, binding in scope.names.items()
        if binding.meaning not in (Meaning.FAULTY, Meaning.BUILTIN)
    }
    for key, (text, binding, is_top_level) in bindings.items():
        definition = binding.symbol.span if binding.symbol else binding.span
        mentions = [definition, binding.span, *uses[key]]
        end = binding.symbol.end if isinstance(binding.symbol, typed.Function) else None
        extent = end and definition.to(end)
        yield Entity(text, kind_of(binding), code_of(text, binding), definition, mentions, is_top_level, extent)


def _declared_in(declarations: list[nodes.Statement]) -> Iterator[nodes.Name]:
    for each in declarations:
        declarators = [each.declarator] if isinstance(each, nodes.FunctionDefinition) else []
        declarators += each.declarators if isinstance(each, nodes.Declaration) else []
        yield from (declarator.name for declarator in declarators if declarator.name)


def _tags_and_members(analysis: Analysis) -> Iterator[Entity]:
    for tag, spans in analysis.names.tags.items():
        if tag.name:
            inside = (span for span in spans if span.source is tag.span.source and span.start >= tag.span.start)
            yield Entity(tag.name, "type", str(tag), next(inside, spans[0]), spans, is_top_level=True)
        for name, kind in member_types(Receiver(Struct(tag))).items():
            assert tag.layout
            mentions = tag.layout.mentions[name]
            yield Entity(name, "member", kind.spell(name), mentions[0], mentions)


def _macros(analysis: Analysis) -> Iterator[Entity]:
    """A macro is gone before the parser runs, so its name is looked for in the text."""
    for unit in analysis.units:
        macros = unit.file.macros
        tokens = (*unit.file.tokens, *(macro.name for macro in macros.values()))
        sources: dict[Source, None] = dict.fromkeys([unit.file.source, *(token.span.source for token in tokens)])
        mentions: dict[str, list[Span]] = defaultdict(list)
        for line in (line for source in sources for line in lex_lines(source)):
            for before, token in zip([None, *line], line, strict=False):
                if token.text in macros and not (before and before.type in (".", "->")):
                    mentions[token.text].append(token.span)
        for name, macro in macros.items():
            yield Entity(name, "macro", code_of_macro(macro), macro.name.span, mentions[name], is_top_level=True)


def _labels(analysis: Analysis) -> Iterator[Entity]:
    for function in (each for unit in analysis.units for each in unit.declarations):
        places: dict[str, Span] = {}
        leaps: dict[str, list[Span]] = defaultdict(list)
        pending: list[object] = [function.body] if isinstance(function, nodes.FunctionDefinition) else []
        while pending:
            match item := pending.pop():
                case nodes.Label(span, nodes.Keyword.LABEL, nodes.Name(text=text) as name):
                    places[text] = name.span
                case nodes.Jump(_, nodes.Keyword.GOTO, nodes.Name(span, text)):
                    leaps[text].append(span)
                case nodes.Statement():
                    pending += vars(item).values()
                case list() | tuple() if not isinstance(item, Span):
                    pending += item
        yield from (Entity(text, "label", f"{text}:", span, [span, *leaps[text]]) for text, span in places.items())
