"""Builds the syntax tree from parsimonious's parse tree.

A rule with a method here becomes one value. Any other rule dissolves into the values of its parts, and a token
is its own value. So each method receives a flat list that mirrors its rule in grammar.peg.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from parsimonious.nodes import Node as ParseNode

from ic11.diagnostics import CompileError, Log, Span
from ic11.preprocess import Token
from ic11.preprocess.conditionals import PRECEDENCE
from ic11.preprocess.literals import character_value, is_unsigned, number_value, string_value
from ic11.syntax import nodes
from ic11.syntax.mistakes import decimal_comma

Parts = list[Any]
_T = TypeVar("_T")
_ASSIGNMENT, _CONDITIONAL = -1, 0
"""The two precedences below those of `PRECEDENCE`. Both group to the right."""


class _Infix(NamedTuple):
    token: Token
    precedence: int
    middle: nodes.Expression | None


def _only(kind: type[_T], parts: Parts) -> list[_T]:
    return [part for part in parts if isinstance(part, kind)]


def _first(kind: type[_T], parts: Parts) -> _T | None:
    return next((part for part in parts if isinstance(part, kind)), None)


def _name(token: Token) -> nodes.Name:
    return nodes.Name(token.span, token.text)


def _names(parts: Parts, *types: str) -> list[nodes.Name]:
    return [_name(token) for token in _only(Token, parts) if token.type in types]


class TreeBuilder:
    def __init__(self, tokens: list[Token], log: Log) -> None:
        self._tokens = tokens
        self._log = log
        self._methods: dict[str, Callable[[Span, Parts], object]] = {
            name.removeprefix("on_"): getattr(self, name) for name in dir(self) if name.startswith("on_")
        }

    def build(self, node: ParseNode) -> Parts:
        parts: Parts = []
        self._collect(node, parts)
        return parts

    def _collect(self, node: ParseNode, into: Parts) -> None:
        method = self._methods.get(node.expr.name)
        parts = into if method is None else []
        if not node.children:
            parts += self._tokens[node.start : node.end]
        for child in node.children:
            if child.end > child.start or child.children:
                self._collect(child, parts)
        if method is not None:
            span = self._tokens[node.start].span
            into.append(method(span.to(self._tokens[node.end - 1].span) if node.end > node.start else span, parts))

    # Declarations

    def on_declaration(self, span: Span, parts: Parts) -> nodes.Statement:
        specifiers, body = parts[0], parts[-1]
        if isinstance(body, nodes.Block):
            self._adopt_old_parameters(parts[1], _only(nodes.Declaration, parts))
            return nodes.FunctionDefinition(span, specifiers, parts[1], body)
        return nodes.Declaration(span, specifiers, _only(nodes.Declarator, parts))

    def _adopt_old_parameters(self, declarator: nodes.Declarator, declarations: list[nodes.Declaration]) -> None:
        """Rewrite `f(a) int a; {...}` as `f(int a) {...}`."""
        function = declarator.derivations[0] if declarations and declarator.derivations else None
        if not isinstance(function, nodes.FunctionOf) or function.parameters is None:
            return
        places = {each.declarator.name.text: i for i, each in enumerate(function.parameters) if each.declarator.name}
        for declaration in declarations:
            for each in declaration.declarators:
                if each.name is None or each.name.text not in places or each.initializer is not None:
                    self._log.error(each.span, "only the function's parameters can be declared here, once each")
                else:
                    typed = nodes.TypeName(each.span, declaration.specifiers, each)
                    function.parameters[places.pop(each.name.text)] = typed

    def on_old_declaration(self, span: Span, parts: Parts) -> nodes.Declaration:
        return nodes.Declaration(span, parts[0], _only(nodes.Declarator, parts))

    def on_initialized(self, span: Span, parts: Parts) -> nodes.Declarator:
        declarator: nodes.Declarator = parts[0]
        declarator.initializer = parts[2] if len(parts) > 1 else None
        return declarator

    def on_static_assert(self, span: Span, parts: Parts) -> nodes.StaticAssert:
        condition, *message = _only(nodes.Expression, parts)
        return nodes.StaticAssert(span, condition, _only(nodes.String, message)[0].text if message else None)

    def on_specifiers(self, span: Span, parts: Parts) -> nodes.Specifiers:
        aliases = _names(parts, "identifier")
        named = aliases[0] if aliases else _first(nodes.Struct, parts) or _first(nodes.Enum, parts)
        alignments = [part for part in parts if isinstance(part, nodes.TypeName | nodes.Expression)]
        keywords = _names(parts, "type", "qualifier", "storage")
        return nodes.Specifiers(span, keywords, named, alignments)

    def on_struct(self, span: Span, parts: Parts) -> nodes.Struct:
        members = [part for part in parts if isinstance(part, nodes.Declaration | nodes.StaticAssert)]
        tag = _name(parts[1]) if parts[1].type == "identifier" else None
        return nodes.Struct(span, parts[0].text, tag, members if len(parts) > 2 else None)

    def on_member(self, span: Span, parts: Parts) -> object:
        if isinstance(parts[0], nodes.StaticAssert):
            return parts[0]
        return nodes.Declaration(span, parts[0], _only(nodes.Declarator, parts))

    def on_field(self, span: Span, parts: Parts) -> nodes.Declarator:
        declarator = _first(nodes.Declarator, parts) or nodes.Declarator(span, None, [])
        declarator.bit_width = _first(nodes.Expression, parts)
        return declarator

    def on_enum(self, span: Span, parts: Parts) -> nodes.Enum:
        tag = _name(parts[1]) if parts[1].type == "identifier" else None
        return nodes.Enum(span, tag, _only(tuple, parts) or None)

    def on_enumerator(self, span: Span, parts: Parts) -> tuple[nodes.Name, nodes.Expression | None]:
        return _name(parts[0]), _first(nodes.Expression, parts)

    def on_declarator(self, span: Span, parts: Parts) -> nodes.Declarator:
        inner = _first(nodes.Declarator, parts)
        names = _names(parts, "identifier")
        suffixes = [part for part in parts if isinstance(part, nodes.ArrayOf | nodes.FunctionOf)]
        derivations = [*(inner.derivations if inner else []), *suffixes, *reversed(_only(nodes.PointerTo, parts))]
        return nodes.Declarator(span, inner.name if inner else names[0] if names else None, derivations)

    on_loose_declarator = on_declarator

    def on_pointer(self, span: Span, parts: Parts) -> nodes.PointerTo:
        return nodes.PointerTo(span, _names(parts, "qualifier"))

    def on_array(self, span: Span, parts: Parts) -> nodes.ArrayOf:
        return nodes.ArrayOf(span, _first(nodes.Expression, parts), _names(parts, "qualifier", "storage", "*"))

    def on_parameters(self, span: Span, parts: Parts) -> nodes.FunctionOf:
        untyped = [
            nodes.TypeName(name.span, nodes.Specifiers(name.span, [], None, []), nodes.Declarator(name.span, name, []))
            for name in _names(parts, "identifier")
        ]
        ellipsis = _names(parts, "...")
        return nodes.FunctionOf(
            span, _only(nodes.TypeName, parts) or untyped or None, ellipsis[0].span if ellipsis else None
        )

    def on_type_name(self, span: Span, parts: Parts) -> nodes.TypeName:
        return nodes.TypeName(span, parts[0], parts[1])

    on_parameter = on_type_name

    def on_initializer_list(self, span: Span, parts: Parts) -> nodes.InitializerList:
        return nodes.InitializerList(span, _only(nodes.Designated, parts))

    def on_designated(self, span: Span, parts: Parts) -> nodes.Designated:
        return nodes.Designated(span, _only(tuple, parts), parts[-1])

    def on_designator(self, span: Span, parts: Parts) -> tuple[str, nodes.Expression]:
        return parts[0].type, _name(parts[1]) if parts[0].type == "." else parts[1]

    # Statements

    def on_block(self, span: Span, parts: Parts) -> nodes.Block:
        return nodes.Block(span, _only(nodes.Statement, parts))

    def on_statement(self, span: Span, parts: Parts) -> object:
        return parts[0] if len(parts) == 1 else nodes.Labeled(span, parts[:-1], parts[-1])

    def on_label(self, span: Span, parts: Parts) -> nodes.Label:
        if parts[0].type == "identifier":
            return nodes.Label(span, "label", _name(parts[0]))
        return nodes.Label(span, parts[0].text, _first(nodes.Expression, parts))

    def on_if(self, span: Span, parts: Parts) -> nodes.If:
        conditions, bodies = _only(nodes.Expression, parts), _only(nodes.Statement, parts)
        otherwise = bodies.pop() if len(bodies) > len(conditions) else None
        return nodes.If(span, list(zip(conditions, bodies, strict=True)), otherwise)

    def on_while(self, span: Span, parts: Parts) -> nodes.Loop:
        body = _only(nodes.Statement, parts)[0]
        return nodes.Loop(span, parts[0].text, None, _first(nodes.Expression, parts), None, body)

    on_do = on_while

    def on_for(self, span: Span, parts: Parts) -> nodes.Loop:
        return nodes.Loop(span, "for", parts[2], parts[3].expression, _first(nodes.Expression, parts), parts[-1])

    def on_switch(self, span: Span, parts: Parts) -> nodes.Switch:
        return nodes.Switch(span, parts[2], parts[-1])

    def on_jump(self, span: Span, parts: Parts) -> nodes.Jump:
        keyword = parts[0].text
        return nodes.Jump(span, keyword, _name(parts[1]) if keyword == "goto" else _first(nodes.Expression, parts))

    def on_expression_statement(self, span: Span, parts: Parts) -> nodes.ExpressionStatement:
        return nodes.ExpressionStatement(span, _first(nodes.Expression, parts))

    def on_asm(self, span: Span, parts: Parts) -> nodes.Asm:
        return nodes.Asm(span, _only(nodes.String, parts)[0], _only(list, parts))

    def on_asm_section(self, span: Span, parts: Parts) -> list[nodes.AsmOperand]:
        return _only(nodes.AsmOperand, parts)

    def on_asm_operand(self, span: Span, parts: Parts) -> nodes.AsmOperand:
        names = _names(parts, "identifier")
        constraint, *value = [part for part in parts if not isinstance(part, Token)]
        return nodes.AsmOperand(span, names[0].text if names else None, constraint.text, value[0] if value else None)

    # Expressions

    def on_expression(self, span: Span, parts: Parts) -> nodes.Expression:
        result: nodes.Expression = parts[0]
        for comma, right in zip(parts[1::2], parts[2::2], strict=True):
            result = nodes.Binary(result.span.to(right.span), ",", result, right, comma.span)
        return result

    on_middle = on_expression

    def on_infix(self, span: Span, parts: Parts) -> _Infix:
        if parts[0].type == "?":
            return _Infix(parts[0], _CONDITIONAL, parts[1])
        return _Infix(parts[0], PRECEDENCE.get(parts[0].text, _ASSIGNMENT), None)

    def on_assignment(self, span: Span, parts: Parts) -> nodes.Expression:
        """Apply precedence, by the shunting-yard algorithm."""
        operands: list[nodes.Expression] = [parts[0]]
        if len(parts) == 1:
            return operands[0]
        operators: list[_Infix] = []

        def reduce() -> None:
            right, left, (token, _, middle) = operands.pop(), operands.pop(), operators.pop()
            whole = left.span.to(right.span)
            if middle is None:
                operands.append(nodes.Binary(whole, token.text, left, right, token.span))
            else:
                operands.append(nodes.Conditional(whole, left, middle, right))

        for operator, operand in zip(parts[1::2], parts[2::2], strict=True):
            groups_right = operator.precedence <= _CONDITIONAL
            while operators and operators[-1].precedence >= operator.precedence + groups_right:
                reduce()
            operators.append(operator)
            operands.append(operand)
        while operators:
            reduce()
        return operands[0]

    def on_operand(self, span: Span, parts: Parts) -> nodes.Expression:
        if len(parts) == 1:
            return self.on_primary(span, parts)
        position = next(index for index, part in enumerate(parts) if isinstance(part, nodes.Expression))
        result: nodes.Expression = parts[position]
        for suffix_span, suffix in parts[position + 1 :]:
            result = self._apply_postfix(result.span.to(suffix_span), result, suffix)
        for prefix in reversed(parts[:position]):
            if isinstance(prefix, Token):
                result = nodes.Unary(prefix.span.to(result.span), prefix.text, result)
            else:
                cast_span, type_name = prefix
                result = nodes.Cast(cast_span.to(result.span), type_name, result)
        return result

    def on_postfix(self, span: Span, parts: Parts) -> tuple[Span, Parts]:
        return span, parts

    @staticmethod
    def _apply_postfix(span: Span, base: nodes.Expression, parts: Parts) -> nodes.Expression:
        match parts[0].type:
            case "(":
                return nodes.Call(span, base, _only(nodes.Expression, parts))
            case "[":
                return nodes.Index(span, base, parts[1])
            case "step":
                return nodes.Unary(span, parts[0].text, base, is_postfix=True)
        return nodes.Member(span, base, parts[0].text, _name(parts[1]))

    def on_parenthesized_type(self, span: Span, parts: Parts) -> tuple[Span, nodes.TypeName]:
        return span, parts[1]

    def on_type_query(self, span: Span, parts: Parts) -> nodes.TypeQuery:
        return nodes.TypeQuery(span, parts[0].text, parts[1][1])

    def on_compound_literal(self, span: Span, parts: Parts) -> nodes.CompoundLiteral:
        return nodes.CompoundLiteral(span, parts[0][1], parts[1])

    def on_parenthesized(self, span: Span, parts: Parts) -> nodes.Parenthesized:
        return nodes.Parenthesized(span, parts[1])

    def on_generic(self, span: Span, parts: Parts) -> nodes.Generic:
        return nodes.Generic(span, parts[2], _only(tuple, parts))

    def on_association(self, span: Span, parts: Parts) -> tuple[nodes.TypeName | None, nodes.Expression]:
        return _first(nodes.TypeName, parts), parts[-1]

    def on_primary(self, span: Span, parts: Parts) -> nodes.Expression:
        token: Token | nodes.Expression = parts[0]
        if not isinstance(token, Token):
            return token
        if token.type == "identifier":
            return _name(token)
        try:
            value = character_value(token) if token.type == "character" else number_value(token)
        except CompileError as error:
            advice = decimal_comma(span._replace(start=span.start - 1))  # `0,08` ends in a faulty octal number.
            self._log.absorb(CompileError.at(span, "decimal comma in a number", advice) if advice else error)
            return nodes.Number(span, 0)
        if token.type == "number" and is_unsigned(token):
            self._log.error(
                span, "unsigned numbers are not supported", "drop the 'u': an 'int' holds 53 bits and a sign"
            )
        return nodes.Number(span, value)

    def on_strings(self, span: Span, parts: Parts) -> nodes.String:
        try:
            return nodes.String(span, string_value(parts))
        except CompileError as error:
            self._log.absorb(error)
            return nodes.String(span, "")
