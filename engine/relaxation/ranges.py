"""The values that a measure can have in any work at all."""

import math

from stijl.engine.measures.wholes import SYSTEMS
from stijl.grammar.rules import Aggregate, Expression, Measure, Members, Operation, Property, Side, Touches
from stijl.grammar.words import COLORS

STROKES = ("lines", "vertical", "horizontal", "seams")
TRUTHS = ("edge", "corner", "spanning", "gap", "double", "is_vertical")


def natural_range(measure: Expression) -> tuple[float, float]:
    match measure:
        case Operation("of", (value, _)):
            return natural_range(value)
        case Aggregate("share" | "visible", Members(name)) | Aggregate(_, Members(name), Property("share")):
            return 0.0, math.inf if name in (*STROKES, "insets") else 1.0
        case Touches():
            return 0.0, 1.0
        case Property(name):
            return 0.0, 1.0 if name in TRUTHS else len(COLORS) - 1.0 if name == "color" else math.inf
        case Aggregate(_, _, None | Property()) | Operation("abs") | Measure("aspect") | Side():
            return 0.0, math.inf
        case Measure("balance" | "score" | "system" as name):
            return 0.0, {"balance": math.sqrt(0.5), "score": 1.0, "system": len(SYSTEMS) - 1.0}[name]
    return -math.inf, math.inf


def is_whole(measure: Expression) -> bool:
    match measure:
        case Operation("of", (value, _)) | Aggregate("min" | "max", _, Property() as value):
            return is_whole(value)
        case Property(name):
            return name in (*TRUTHS, "order", "color")
        case Aggregate("count") | Measure("system") | Touches():
            return True
    return False
