"""Errors and violations, as the page lists and marks them."""

from typing import Any

from stijl.grammar.errors import ImpossibleError, Place, StijlError
from stijl.grammar.language.mistakes import SourceError
from stijl.grammar.violations import Violation

TEXT = "text"  # stands for a file's name, in the places of what the page sends

Problem = dict[str, Any]


def of_error(error: StijlError) -> list[Problem]:
    if isinstance(error, SourceError):
        return [problem for each in error.errors for problem in of_error(each)]
    places = error.lines if isinstance(error, ImpossibleError) else [error.place]
    return [_problem(error.message.replace(f"  {TEXT}:", "  line "), error.hint, *places)]


def of_violation(violation: Violation) -> Problem:
    problem = _problem(violation.message, violation.hint, violation.source)
    return problem | {"code": violation.code, "column": 0, "point": (violation.x, violation.y)}


def _problem(message: str, hint: str, *places: Place | None) -> Problem:
    in_text = [place for place in places if place and place.file == TEXT and place.line]
    column = in_text[0].column if len(in_text) == 1 else 0
    return {"message": message, "hint": hint, "lines": sorted(place.line for place in in_text), "column": column}
