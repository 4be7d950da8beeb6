"""How likely works are under a style, and which of their parts are surprising."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from stijl.api.files import Works
from stijl.api.rules import StyleLike
from stijl.engine.style import DEFAULT_STYLE, load_style
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats
from stijl.grammar.words import DIRECTIONS, X, Y

if TYPE_CHECKING:
    from stijl.engine.ordered.density.likelihood import Term
    from stijl.render.drawing import Drawing
    from stijl.render.page import Page

RARE = 0.02  # a choice is surprising if the style makes one so unlikely this seldom
MOST_NAMED = 3


class Surprise(NamedTuple):
    """One choice in the making of a work. A work's `log_prob` is the sum of its choices'."""

    choice: str
    part: str  # in words; empty where the choice is about the whole work
    sides: tuple[float, ...] | None  # the part's left, top, right and bottom
    log_prob: float
    commonness: float  # the chance of an option that is no likelier

    def __str__(self) -> str:
        odds = f"1 in {float(f'{1 / max(self.commonness, 1e-5):.2g}'):,.0f}"
        return f"{self.choice}{': ' if self.part else ''}{self.part} ({odds})"


def log_prob(works: Works, style: StyleLike = DEFAULT_STYLE) -> Floats:
    """The natural log of each work's density among a style's unfiltered works.

    It is minus infinity for a work that is illegal, past the model's limits, or of a kind that the style never makes.
    """
    likelihood = load_style(style).likelihood
    return np.concatenate([np.empty(0), *map(likelihood.log_prob, Batch.each(works))])


def surprises(work: Works, style: StyleLike = DEFAULT_STYLE) -> list[Surprise]:
    """Every choice by which a style would make one legal work, the rarest first."""
    works, likelihood = Batch.join(work), load_style(style).likelihood
    if len(works) != 1:
        hint = f"choose one with --select, as in '--select {works.ids[0]}'" if len(works) else ""
        raise StijlError(f"surprises are those of one work, but there are {len(works):,}", hint)
    load_style(style).require_makeable(works)
    likelihood.kinds_of(works)  # which says why, if it has no density
    return in_words(likelihood.terms(works)[0], works[0].canvas)


def draw_surprises(
    work: Works,
    format: str = "png",
    style: StyleLike = DEFAULT_STYLE,
    drawing: "Drawing | None" = None,
    **settings: Any,
) -> bytes:
    """A work beside a map of how surprising each part is, as PNG, SVG or PDF. `size`, `dpi` and `palette` apply."""
    from stijl.render.drawing import Drawing
    from stijl.render.pictures import draw_diagram
    from stijl.render.surprise import surprise_page

    def page(drawing: Drawing) -> "Page":
        works = Batch.join(work)
        found = surprises(works, style)
        return surprise_page(works[0], found, load_style(style).name, drawing)

    return draw_diagram(page, "a map of surprises", format, replace(drawing or Drawing(), **settings))


def in_words(terms: list["Term"], canvas: tuple[float, float]) -> list[Surprise]:
    named = (Surprise(term.choice, _part(term.sides, canvas), *term[1:]) for term in terms)
    return sorted(named, key=lambda surprise: surprise.commonness)


def most_surprising(terms: list["Term"], canvas: tuple[float, float]) -> list[Surprise]:
    return in_words([term for term in terms if term.commonness < RARE], canvas)[:MOST_NAMED]


def _part(sides: tuple[float, ...] | None, canvas: tuple[float, float]) -> str:
    if sides is None:
        return ""
    left, top, right, bottom = (f"{side / canvas[number % 2]:.0%}" for number, side in enumerate(sides))
    if sides[:2] == sides[2:]:
        return f"the end at {left}, {top}"
    for axis, at, start, end in ((X, left, top, bottom), (Y, top, left, right)):
        if sides[axis] == sides[axis + 2]:
            return f"the {DIRECTIONS[axis]} at {at}, from {start} to {end}"
    return f"the area from {left} to {right}, {top} to {bottom}"
