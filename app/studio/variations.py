"""More like it: the sketch that varies a work, with the style and the rules of the sketch that it came from."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Literal

import stijl
from stijl.engine.style import DEFAULT_STYLE
from stijl.grammar.batch import Composition
from stijl.grammar.errors import StijlError
from stijl.grammar.language.blocks import RULES, Body, read_blocks, split_lines
from stijl.grammar.language.formatting import statement_at
from stijl.grammar.language.literals import number_text, word_text
from stijl.grammar.language.mistakes import Mistakes
from stijl.studio.styles import Styles
from stijl.studio.views import Answer, work_of

KEPT = "# From the earlier sketch:"
CARRIED = (*RULES, "grid", "symmetric", "line-width")


def vary(styles: Styles, text: str, keep: Literal["lines", "colors", "structure"], index: int = 0) -> Answer:
    work = work_of(text, index)
    variation, style = stijl.vary(work, keep), styles.name_for(work)
    keeps_pins = styles.named(style).model == "ordered"
    carried = [f"style {word_text(style)}"] if keeps_pins and style != DEFAULT_STYLE else []
    earlier = _earlier_sketch(work)
    declarations = _declarations(work, earlier, {point.name for point in variation.points})

    def sketch_with(statements: list[str]) -> str:
        lines = ["", KEPT, *_declared(statements, declarations), "}"]
        return stijl.format_source(variation.text.removesuffix("}\n") + "\n".join(lines))

    # A variation's own rules hold what it keeps. They stand above the comment, and are not carried further.
    kept_from = split_lines(work.info.meta.get("sketch", ""))
    first = next((number for number, line in enumerate(kept_from, 1) if line.strip() == KEPT), 0)
    for statement in _constraints(earlier, first, with_openings=keep != "structure"):
        try:
            sketch_with([*carried, statement])
        except StijlError:
            statement = "\n".join(f"# does not apply here: {line}" for line in statement.split("\n"))
        carried.append(statement)
    return {"text": sketch_with(carried)}


def _earlier_sketch(work: Composition) -> Body:
    with contextlib.suppress(StijlError):
        for block in read_blocks(split_lines(work.info.meta.get("sketch", "")), "", Mistakes()):
            return block
    return Body()


def _constraints(body: Body, first: int, with_openings: bool) -> Iterator[str]:
    """From this line on: the rules, what holds for the whole work and, unless the lines are to move, what is clear."""
    places = [place for setting, place, _ in body.settings if setting.keyword in CARRIED]
    places += [place for rectangle, place, _ in body.rectangles if rectangle.clear and with_openings]
    yield from (statement_at(place) for place in sorted(places) if place.line > first)
    for loop in body.loops:
        if inner := list(_constraints(loop, first, with_openings)):
            lets = [statement_at(place) for _, place, _ in loop.lets]
            yield "\n".join([f"{statement_at(loop.place)} {{", *lets, *inner, "}"])


def _declarations(work: Composition, earlier: Body, taken: set[str]) -> dict[str, str]:
    """By name: the earlier sketch's constants, and the work's grid points that the variation lacks."""
    points = {name: f"{'xy'[axis]} {name} at {number_text(at)}" for name, (axis, at) in work.info.names.items()}
    lets = {place.text[let.name]: statement_at(place) for let, place, _ in earlier.lets}
    return {name: statement for name, statement in (points | lets).items() if name not in taken}


def _declared(statements: list[str], declarations: Mapping[str, str]) -> list[str]:
    """The statements, after the declarations that they need."""
    words = set(re.findall(r"\w+", " ".join(each for each in statements if not each.startswith("#"))))
    needed = [statement for name, statement in declarations.items() if name in words]
    others = {name: statement for name, statement in declarations.items() if name not in words}
    return [*_declared(needed, others), *statements] if needed else statements
