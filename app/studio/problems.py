"""Errors and violations, as the page lists and marks them."""

import re
from typing import Any

from stijl.grammar.errors import ImpossibleError, Place, StijlError
from stijl.grammar.language.mistakes import SourceError
from stijl.grammar.violations import Violation

TEXT = "text"  # stands for a file's name, in the places of what the page sends

# What the command line says, and what the page says in its place.
IN_THE_PAGE = {
    f"  {TEXT}:": "  line ",
    "  --require:": "  the strict filter:",
    "--style ": "",
    "with --lines-only": "with 'Lines only'",
}
# A clause of a hint, after a semicolon or a comma, that needs the command line.
OF_COMMANDS = re.compile(r"(?:^|[;,])[^;,]*(?:--[a-z]|'stijl (?!\d))[^;,]*")

Problem = dict[str, Any]


def of_error(error: StijlError) -> list[Problem]:
    if isinstance(error, SourceError):
        return [problem for each in error.errors for problem in of_error(each)]
    places = error.lines if isinstance(error, ImpossibleError) else [error.place]
    return [_problem(_reworded(error.message), _hint_for_the_page(error.hint), *places)]


def of_violation(violation: Violation) -> Problem:
    problem = _problem(violation.message, violation.hint, violation.source)
    return problem | {"code": violation.code, "column": 0, "point": (violation.x, violation.y), "work": violation.work}


def _reworded(text: str) -> str:
    for words, in_the_page in IN_THE_PAGE.items():
        text = text.replace(words, in_the_page)
    return text


def _hint_for_the_page(hint: str) -> str:
    """Only how to start the studio is left to the command line."""
    return hint if "'stijl studio" in hint else OF_COMMANDS.sub("", _reworded(hint)).lstrip(";, ")


def _problem(message: str, hint: str, *places: Place | None) -> Problem:
    in_text = [place for place in places if place and place.file == TEXT and place.line]
    column = in_text[0].column if len(in_text) == 1 else 0
    return {"message": message, "hint": hint, "lines": sorted(place.line for place in in_text), "column": column}
