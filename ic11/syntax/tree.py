"""Builds the syntax tree from parsimonious's parse tree.

A rule with a method here becomes one value. Any other rule dissolves into the values of its parts, and a token
is its own value. So each method receives the `Parts` of its rule in grammar.peg, and asks for those that it needs.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from parsimonious.nodes import Node as ParseNode

from ic11.diagnostics import CompileError, Log, Span
from ic11.preprocess import Token
from ic11.preprocess.literals import character_value, is_long, is_pattern, is_unsigned, number_value, string_value
from ic11.preprocess.punctuators import PRECEDENCE, RIGHT_ASSOCIATIVE, Infix, Prefix, Selector
from ic11.syntax import nodes
from ic11.syntax.mistakes import decimal_comma
from ic11.syntax.nodes import Expression, Keyword, Statement
from ic11.syntax.parts import Parts


class _Infix(NamedTuple):
    span: Span
    operator: Infix
    middle: Expression | None
    """What stands between `?` and `:`."""


class _Affix(NamedTuple):
    """An operator that waits for its operand. `apply` takes the span of both together, and the operand."""

    span: Span
    apply: Callable[[Span, Expression], Expression]


class _Prefix(_Affix):
    pass


class _Postfix(_Affix):
    pass


class _ParenthesizedType(NamedTuple):
    span: Span
    type: nodes.TypeName


class _AsmSection(NamedTuple):
    operands: list[nodes.AsmOperand]


class TreeBuilder:
    def __init__(self, tokens: list[Token], log: Log) -> None:
        self._tokens = tokens
        self._log = log
        self._methods: dict[str, Callable[[Parts], object]] = {
            name.removeprefix("on_"): getattr(self, name) for name in dir(self) if name.startswith("on_")
        }

    def build(self, node: ParseNode) -> list[Statement]:
        items: list[object] = []
        self._collect(node, items)
        return [item for item in items if isinstance(item, Statement)]

    def _collect(self, node: ParseNode, into: list[object]) -> None:
        method = self._methods.get(node.expr.name)
        items = into if method is None else []
        if not node.children:
            items += self._tokens[node.start : node.end]
        for child in node.children:
            if child.end > child.start or child.children:
                self._collect(child, items)
        if method is not None:
            span = self._tokens[node.start].span
            if node.end > node.start:
                span = span.to(self._tokens[node.end - 1].span)
            into.append(method(Parts(span, items)))

    # Declarations

    def on_declaration(self, parts: Parts) -> Statement:
        body = parts.optional(nodes.Block)
        if body is None:
            return self.on_old_declaration(parts)
        declarator = parts.one(nodes.Declarator)
        self._adopt_old_parameters(declarator, parts.all(nodes.Declaration))
        return nodes.FunctionDefinition(parts.span, parts.one(nodes.Specifiers), declarator, body)

    def _adopt_old_parameters(self, declarator: nodes.Declarator, declarations: list[nodes.Declaration]) -> None:
        """Rewrite `f(a) int a; {...}` as `f(int a) {...}`."""
        function = declarator.outermost if declarations else None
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

    def on_old_declaration(self, parts: Parts) -> nodes.Declaration:
        return nodes.Declaration(parts.span, parts.one(nodes.Specifiers), parts.all(nodes.Declarator))

    def on_initialized(self, parts: Parts) -> nodes.Declarator:
        declarator = parts.one(nodes.Declarator)
        declarator.initializer = parts.optional(nodes.InitializerList) or parts.optional(Expression)
        return declarator

    def on_static_assert(self, parts: Parts) -> nodes.StaticAssert:
        condition, *rest = parts.all(Expression)
        message = next((each.text for each in rest if isinstance(each, nodes.String)), None)
        return nodes.StaticAssert(parts.span, condition, message)

    def on_specifiers(self, parts: Parts) -> nodes.Specifiers:
        named = parts.word("identifier") or parts.optional(nodes.Struct) or parts.optional(nodes.Enum)
        alignments = [each for each in parts.all(nodes.Node) if isinstance(each, nodes.TypeName | Expression)]
        keywords = parts.words("type", "qualifier", "storage")
        return nodes.Specifiers(parts.span, keywords, named, alignments, parts.all(nodes.Placement))

    def on_placement(self, parts: Parts) -> nodes.Placement:
        return nodes.Placement(parts.span, parts.one(Expression))

    def on_struct(self, parts: Parts) -> nodes.Struct:
        members = [each for each in parts.all(Statement) if isinstance(each, nodes.Declaration | nodes.StaticAssert)]
        tag, has_body = parts.word("identifier"), parts.word("{")
        return nodes.Struct(parts.span, parts.opening.text, tag, members if has_body else None)

    def on_member(self, parts: Parts) -> Statement:
        return parts.optional(nodes.StaticAssert) or self.on_old_declaration(parts)

    def on_field(self, parts: Parts) -> nodes.Declarator:
        declarator = parts.optional(nodes.Declarator) or nodes.Declarator(parts.span, None, [])
        declarator.bit_width = parts.optional(Expression)
        return declarator

    def on_enum(self, parts: Parts) -> nodes.Enum:
        return nodes.Enum(parts.span, parts.word("identifier"), parts.all(nodes.Enumerator) or None)

    def on_enumerator(self, parts: Parts) -> nodes.Enumerator:
        return nodes.Enumerator(parts.identifier, parts.optional(Expression))

    def on_declarator(self, parts: Parts) -> nodes.Declarator:
        inner = parts.optional(nodes.Declarator) or nodes.Declarator(parts.span, parts.word("identifier"), [])
        suffixes = [each for each in parts.all(nodes.Node) if isinstance(each, nodes.ArrayOf | nodes.FunctionOf)]
        pointers = reversed(parts.all(nodes.PointerTo))
        return nodes.Declarator(parts.span, inner.name, [*inner.derivations, *suffixes, *pointers])

    on_loose_declarator = on_declarator

    def on_pointer(self, parts: Parts) -> nodes.PointerTo:
        return nodes.PointerTo(parts.span, parts.words("qualifier"))

    def on_array(self, parts: Parts) -> nodes.ArrayOf:
        return nodes.ArrayOf(parts.span, parts.optional(Expression), parts.words("qualifier", "storage", "*"))

    def on_parameters(self, parts: Parts) -> nodes.FunctionOf:
        untyped = [
            nodes.TypeName(
                name.span, nodes.Specifiers(name.span, [], None, [], []), nodes.Declarator(name.span, name, [])
            )
            for name in parts.words("identifier")
        ]
        parameters, ellipsis = parts.all(nodes.TypeName) or untyped or None, parts.word("...")
        return nodes.FunctionOf(parts.span, parameters, ellipsis.span if ellipsis else None)

    def on_type_name(self, parts: Parts) -> nodes.TypeName:
        return nodes.TypeName(parts.span, parts.one(nodes.Specifiers), parts.one(nodes.Declarator))

    on_parameter = on_type_name

    def on_initializer_list(self, parts: Parts) -> nodes.InitializerList:
        return nodes.InitializerList(parts.span, parts.all(nodes.Designated))

    def on_designated(self, parts: Parts) -> nodes.Designated:
        value = parts.optional(nodes.InitializerList) or parts.one(Expression)
        return nodes.Designated(parts.span, parts.all(nodes.Designator), value)

    def on_designator(self, parts: Parts) -> nodes.Designator:
        return nodes.Designator(Selector(parts.opening.type), parts.optional(Expression) or parts.identifier)

    # Statements

    def on_block(self, parts: Parts) -> nodes.Block:
        return nodes.Block(parts.span, parts.all(Statement))

    def on_statement(self, parts: Parts) -> Statement:
        labels, statement = parts.all(nodes.Label), parts.one(Statement)
        return nodes.Labeled(parts.span, labels, statement) if labels else statement

    def on_label(self, parts: Parts) -> nodes.Label:
        if name := parts.word("identifier"):
            return nodes.Label(parts.span, Keyword.LABEL, name)
        return nodes.Label(parts.span, Keyword(parts.opening.text), parts.optional(Expression))

    def on_if(self, parts: Parts) -> nodes.If:
        conditions, bodies = parts.all(Expression), parts.all(Statement)
        otherwise = bodies.pop() if len(bodies) > len(conditions) else None
        return nodes.If(parts.span, list(zip(conditions, bodies, strict=True)), otherwise)

    def on_while(self, parts: Parts) -> nodes.Loop:
        keyword, condition, body = Keyword(parts.opening.text), parts.one(Expression), parts.one(Statement)
        return nodes.Loop(parts.span, keyword, None, condition, None, body)

    on_do = on_while

    def on_for(self, parts: Parts) -> nodes.Loop:
        (start, test, body), step = parts.all(Statement), parts.optional(Expression)
        assert isinstance(test, nodes.ExpressionStatement)
        return nodes.Loop(parts.span, Keyword.FOR, start, test.expression, step, body)

    def on_switch(self, parts: Parts) -> nodes.Switch:
        return nodes.Switch(parts.span, parts.one(Expression), parts.one(Statement))

    def on_jump(self, parts: Parts) -> nodes.Jump:
        operand = parts.word("identifier") or parts.optional(Expression)
        return nodes.Jump(parts.span, Keyword(parts.opening.text), operand)

    def on_expression_statement(self, parts: Parts) -> nodes.ExpressionStatement:
        return nodes.ExpressionStatement(parts.span, parts.optional(Expression))

    def on_asm(self, parts: Parts) -> nodes.Asm:
        sections = [section.operands for section in parts.all(_AsmSection)]
        return nodes.Asm(parts.span, parts.one(nodes.String), sections)

    def on_asm_section(self, parts: Parts) -> _AsmSection:
        return _AsmSection(parts.all(nodes.AsmOperand))

    def on_asm_operand(self, parts: Parts) -> nodes.AsmOperand:
        name, (constraint, *value) = parts.word("identifier"), parts.all(Expression)
        assert isinstance(constraint, nodes.String)
        return nodes.AsmOperand(parts.span, name.text if name else None, constraint.text, next(iter(value), None))

    # Expressions

    def on_expression(self, parts: Parts) -> Expression:
        result, *others = parts.all(Expression)
        for comma, right in zip(parts.all(Token), others, strict=True):
            result = nodes.Binary(result.span.to(right.span), Infix.COMMA, result, right, comma.span)
        return result

    on_middle = on_expression

    def on_infix(self, parts: Parts) -> _Infix:
        token = parts.opening
        return _Infix(token.span, Infix(token.text), parts.optional(Expression))

    def on_assignment(self, parts: Parts) -> Expression:
        """Apply precedence, by the shunting-yard algorithm."""
        first, *others = parts.all(Expression)
        if not others:
            return first
        operands = [first]
        waiting: list[_Infix] = []

        def reduce() -> None:
            right, left, (at, operator, middle) = operands.pop(), operands.pop(), waiting.pop()
            whole = left.span.to(right.span)
            if middle is None:
                operands.append(nodes.Binary(whole, operator, left, right, at))
            else:
                operands.append(nodes.Conditional(whole, left, middle, right))

        for infix, operand in zip(parts.all(_Infix), others, strict=True):
            tightness = PRECEDENCE[infix.operator] + (infix.operator in RIGHT_ASSOCIATIVE)
            while waiting and PRECEDENCE[waiting[-1].operator] >= tightness:
                reduce()
            waiting.append(infix)
            operands.append(operand)
        while waiting:
            reduce()
        return operands.pop()

    def on_operand(self, parts: Parts) -> Expression:
        result = parts.optional(Expression)
        if result is None:  # It is a `plain_operand`.
            return self._atom(parts.opening)
        for postfix in parts.all(_Postfix):
            result = postfix.apply(result.span.to(postfix.span), result)
        for prefix in reversed(parts.all(_Prefix)):
            result = prefix.apply(prefix.span.to(result.span), result)
        return result

    def on_prefix(self, parts: Parts) -> _Prefix:
        if cast := parts.optional(_ParenthesizedType):
            return _Prefix(parts.span, lambda span, operand: nodes.Cast(span, cast.type, operand))
        return _Prefix(parts.span, lambda span, operand: nodes.Unary(span, Prefix(parts.opening.text), operand))

    def on_type_as_name(self, parts: Parts) -> nodes.Name:
        return parts.optional(nodes.Name) or parts.identifier

    def on_postfix(self, parts: Parts) -> _Postfix:
        return _Postfix(parts.span, partial(self._apply_postfix, parts))

    @staticmethod
    def _apply_postfix(parts: Parts, span: Span, base: Expression) -> Expression:
        token = parts.opening
        match token.type:
            case "(":
                return nodes.Call(span, base, parts.all(Expression))
            case "[":
                return nodes.Index(span, base, parts.one(Expression))
            case "step":
                return nodes.Unary(span, Prefix(token.text), base, is_postfix=True)
        return nodes.Member(span, base, Selector(token.text), parts.identifier)

    def on_parenthesized_type(self, parts: Parts) -> _ParenthesizedType:
        return _ParenthesizedType(parts.span, parts.one(nodes.TypeName))

    def on_type_query(self, parts: Parts) -> nodes.TypeQuery:
        return nodes.TypeQuery(parts.span, Prefix(parts.opening.text), parts.one(_ParenthesizedType).type)

    def on_offset_query(self, parts: Parts) -> nodes.OffsetQuery:
        _keyword, member = parts.words("identifier")
        path = [nodes.Designator(Selector.MEMBER, member), *parts.all(nodes.Designator)]
        return nodes.OffsetQuery(parts.span, parts.one(nodes.TypeName), path)

    def on_compound_literal(self, parts: Parts) -> nodes.CompoundLiteral:
        return nodes.CompoundLiteral(parts.span, parts.one(_ParenthesizedType).type, parts.one(nodes.InitializerList))

    def on_parenthesized(self, parts: Parts) -> nodes.Parenthesized:
        return nodes.Parenthesized(parts.span, parts.one(Expression))

    def on_generic(self, parts: Parts) -> nodes.Generic:
        return nodes.Generic(parts.span, parts.one(Expression), parts.all(nodes.Association))

    def on_association(self, parts: Parts) -> nodes.Association:
        return nodes.Association(parts.optional(nodes.TypeName), parts.one(Expression))

    def on_primary(self, parts: Parts) -> Expression:
        return parts.optional(Expression) or self._atom(parts.opening)

    def _atom(self, token: Token) -> Expression:
        span = token.span
        if token.type == "identifier":
            return nodes.Name(span, token.text)
        try:
            value = character_value(token) if token.type == "character" else number_value(token)
        except CompileError as error:
            advice = decimal_comma(span._replace(start=span.start - 1))  # `0,08` ends in a faulty octal number.
            self._log.absorb(CompileError.at(span, "decimal comma in a number", advice) if advice else error)
            return nodes.Number(span, 0)
        if token.type == "number" and isinstance(value, int):
            return nodes.Number(span, value, is_unsigned(token), is_long(token), is_pattern(token))
        return nodes.Number(span, value)

    def on_strings(self, parts: Parts) -> nodes.String:
        try:
            return nodes.String(parts.span, string_value(parts.all(Token)))
        except CompileError as error:
            self._log.absorb(error)
            return nodes.String(parts.span, "")
