"""Rule trees put back into words, for messages."""

from collections.abc import Iterator

from stijl.grammar.rules import (
    Aggregate,
    Expression,
    Measure,
    Members,
    Meta,
    Number,
    Operation,
    Own,
    PointName,
    Property,
    Side,
    Touches,
    Word,
)


def phrase(expression: Expression | Members, nested: bool = False) -> str:
    match expression:
        case Number(value):
            return f"{value:g}"
        case Word(name) | PointName(name) | Measure(name) | Own(name) | Property(name) | Members(name, None):
            return name
        case Meta(key, text):
            return f"meta({key})" if text is None else f'meta({key}) == "{text}"'
        case Side(axis):
            return ("right", "bottom")[axis]
        case Members(name, where) if where:
            return f"{name} where {phrase(where)}"
        case Touches(members):
            return f"touches({phrase(members)})"
        case Aggregate(function, members, value):
            return f"{function}({phrase(members)}{f', {phrase(value)}' if value else ''})"
        case Operation("abs", (operand,)):
            return f"abs({phrase(operand)})"
        case Operation("*", (Number(share), Side() | Property("side_along" | "side_across"))):
            return f"{100 * share:g}%"
        case Operation(operator, (operand,)):
            return ("not " if operator == "not" else "-") + phrase(operand, nested=True)
    assert isinstance(expression, Operation)
    loose = expression.operator in ("and", "or")
    words = f" {expression.operator} ".join(
        phrase(operand, nested=not loose or getattr(operand, "operator", "") == "or") for operand in expression.operands
    )
    return f"({words})" if nested else words


def measures_in(expression: Expression) -> Iterator[Aggregate | Measure | Own | Meta | PointName]:
    """What an expression measures of a whole work, from left to right."""
    if isinstance(expression, Operation):
        for operand in expression.operands:
            yield from measures_in(operand)
    elif isinstance(expression, Aggregate | Measure | Own | Meta | PointName):
        yield expression
