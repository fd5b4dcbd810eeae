"""Decides when valid C is almost surely not what was meant, as with `if (x = 1)`.

These warnings read the syntax tree, because only the way that code is written shows a slip: the same code in
parentheses, or from a macro, is taken to be deliberate.
"""

from ic11.diagnostics import Log
from ic11.preprocess.punctuators import ORDERS, Infix
from ic11.syntax import nodes
from ic11.syntax.mistakes import decimal_comma


def check_condition(node: nodes.Expression, log: Log) -> None:
    if isinstance(node, nodes.Binary) and node.operator is Infix.ASSIGN:
        note = "write '==' to compare, or put the assignment in parentheses if it is meant"
        log.warn("assignment-in-condition", node.operator_span, "this condition assigns with '='", note)


def check_binary(node: nodes.Binary, log: Log) -> None:
    at = node.operator_span
    if node.operator is Infix.COMMA and (advice := decimal_comma(at)):
        log.warn("decimal-comma", at, "this comma separates two values; it is not a decimal point", advice)
    if node.operator in ORDERS and isinstance(node.left, nodes.Binary) and node.left.operator in ORDERS:
        note = f"write 'a {node.left.operator} b && b {node.operator} c' to test a range"
        log.warn("chained-comparison", at, "this compares the 0 or 1 that the comparison before it gives", note)


def check_discarded(node: nodes.Expression, log: Log) -> None:
    if isinstance(node, nodes.Binary) and node.operator is Infix.EQUAL and node.span.expansion is None:
        log.warn("no-effect", node.operator_span, "the result of this comparison is not used", "write '=' to assign")


def check_if(node: nodes.If, log: Log) -> None:
    """A `;` that stands apart, follows an empty macro or has an `else` is taken to be meant."""
    condition, body = node.branches[-1]
    if node.otherwise is None and isinstance(body, nodes.ExpressionStatement) and body.expression is None:
        between = body.span.source.text[condition.span.end : body.span.start]
        if between.strip(" ") == ")":
            log.warn("empty-body", body.span, "this ';' ends the 'if', so what follows always runs")
