"""Turns a composition into the text of a sketch that keeps some of it."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from stijl.grammar.batch import PLAIN, Composition, Paint
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Bools, Table
from stijl.grammar.info import GridPoint, Info
from stijl.grammar.language.expressions import MEASURES, WORDS
from stijl.grammar.language.formatting import format_lines
from stijl.grammar.language.headings import facts, opening
from stijl.grammar.language.literals import keyword, number_text, word_text
from stijl.grammar.language.naming import Points
from stijl.grammar.language.phrases import Phrases
from stijl.grammar.language.writing import version_line
from stijl.grammar.legality import is_legal
from stijl.grammar.masks import Box, Mask
from stijl.grammar.structure import structure
from stijl.grammar.words import DIRECTIONS, NO_SHADE, WHITE, X, Y

RULE_WORDS = {*MEASURES, *WORDS, "and", "or", "not", "where"}


def keep_lines(work: Composition) -> str:
    """Every line stays, none is added, and the style colours the cells. Colours that lines end on stay too."""
    phrases, derived = _phrases(work), structure(work.batch)
    lines, seams = derived.strokes[~derived.strokes["seam"]], derived.strokes[derived.strokes["seam"]]
    stands_alone = is_legal(work.with_parts(paints=[]).batch)[0]
    kept = [] if stands_alone else [area for area in _colored(derived.areas) if _borders(area, seams).any()]
    counts = [f"count({DIRECTIONS[axis]}) == {np.sum(lines['axis'] == axis)}" for axis in (X, Y)]
    rules = [f"require {rule}" for rule in (*counts, *([] if len(seams) else ["count(seams) == 0"]))]
    body = [
        "",
        *_lines(work, phrases, _sides(kept) | _ends(work), _fixed),
        "",
        *map(phrases.color, kept),
        *map(phrases.inset, work.insets),
        *rules,
    ]
    return _sketch(work, "keep lines", body)


def keep_colors(work: Composition) -> str:
    """Every part of the canvas keeps its colour, and a line along each side that had one. The style does the rest."""
    if layers := work.traits_beyond((*PLAIN, "lozenge")):
        message = f"a variation that keeps colours moves lines, so it cannot be of a work that has {layers}"
        raise StijlError(message, "keep 'lines' or 'structure'")
    derived, phrases = structure(work.batch), _phrases(work)
    colored, lines = _colored(derived.areas), derived.strokes[~derived.strokes["seam"]]
    paints, borders = [*colored, *_uncovered(work.canvas, colored)], [_borders(area, lines) for area in colored]
    points, outlines = _sides(paints), []
    for number, (axis, at, low, high) in enumerate(lines[["axis", "position", "low", "high"]].tolist()):
        beside = np.array([area[1:5] for area, its in zip(colored, borders, strict=True) if its[number]])
        if len(beside) and 0 < at < work.canvas[axis]:
            ends = max(low, float(beside[:, 1 - axis].min())), min(high, float(beside[:, 3 - axis].max()))
            start, end = (phrases.position(1 - axis, position) for position in ends)
            outlines.append(f"{DIRECTIONS[axis]} at {phrases.position(axis, at)} from {start} to {end}")
            points |= {GridPoint(1 - axis, position) for position in ends}
    named = _lines(Composition.build(work.canvas), phrases, points, _fixed)
    return _sketch(work, "keep colors", ["", *named, "", *outlines, "", *map(phrases.color, paints)])


def _colored(areas: Table) -> list[Paint]:
    return [area for area in _rectangles(areas) if area.color != WHITE]


def _borders(area: Paint, strokes: Table) -> Bools:
    """Whether each stroke runs along a side of the area."""
    sides, axis = np.array(area[1:5]), strokes["axis"]
    is_level = (strokes["position"] == sides[axis]) | (strokes["position"] == sides[axis + 2])
    return np.asarray(is_level & (strokes["low"] < sides[3 - axis]) & (strokes["high"] > sides[1 - axis]))


def keep_structure(work: Composition, within: float) -> str:
    """Each grid point moves by at most this fraction of its side, and passes no other."""
    phrases, pieces = _phrases(work), work.pieces
    points = sorted(
        point for point in _sides(work.paints) | _ends(work) if 0 < point.position < work.canvas[point.axis]
    )
    reach = {}
    for axis, at in points:
        side = work.canvas[axis]
        margin = max([piece.width / 2 for piece in pieces if piece[:2] == (axis, at)] + [0.0]) + side / 1000
        low, high = max(at - within * side, margin), min(at + within * side, side - margin)
        reach[GridPoint(axis, at)] = min(at, float(f"{low:.6g}")), max(at, float(f"{high:.6g}"))
    rules = [
        f"require {phrases.position(*first)} < {phrases.position(*second)}"
        for first, second in itertools.pairwise(points)
        if first.axis == second.axis and reach[first][1] >= reach[second][0]
    ]
    lines = _lines(work, phrases, set(points), lambda point: "..".join(map(number_text, reach[point])))
    body = ["only", "", *lines, "", *map(phrases.color, work.paints), *map(phrases.inset, work.insets), "", *rules]
    return _sketch(work, f"keep structure within {within * 100:g}%", body)


def hide(work: Composition, hidden: Sequence[Box]) -> str:
    """What is seen beside these rectangles, which are in shares of the canvas. Nothing is told of what they cover."""
    mask = Mask.over(work, hidden)
    seen = mask.seen(work)
    paints = [paint for paint in seen.paints if (paint.color, paint.shade) != (WHITE, NO_SHADE)]
    of_lines = {GridPoint(piece.axis, piece.at) for piece in seen.pieces}
    of_mask = _sides([Paint(WHITE, *box) for box in mask.boxes])
    points = of_lines | (_sides(paints) | _ends(seen)) - of_mask
    names = {name: point for name, point in work.info.names.items() if point in points}
    phrases = _phrases(Composition.build(work.canvas, info=Info(names=names), points=points))
    unknowns = [f"unknown {Phrases(work.canvas, {}).sides(Paint(WHITE, *box))}" for box in mask.rectangles]
    body = ["", *_lines(seen, phrases, points, _fixed), "", *map(phrases.color, paints), "", *unknowns]
    change = "; ".join("{0:.4g}%..{2:.4g}%, {1:.4g}%..{3:.4g}%".format(*(100 * side for side in box)) for box in hidden)
    return _sketch(work, f"restore {change}", body)


def _fixed(point: GridPoint) -> str:
    return number_text(point.position)


def _phrases(work: Composition) -> Phrases:
    usable = {name: point for name, point in work.info.names.items() if keyword(name) not in RULE_WORDS}
    points = Points(work.with_info(names=usable).batch)
    named = zip(points.names.texts, map(GridPoint, points.axis.tolist(), points.at.tolist()), strict=True)
    return Phrases(work.canvas, dict(named))


def _lines(
    work: Composition, phrases: Phrases, points: set[GridPoint], at: Callable[[GridPoint], str]
) -> Iterator[str]:
    """A statement for each of these grid points, and for each of the work's lines."""
    pieces, overs = work.pieces, work.overs
    for point in sorted(points | {GridPoint(piece.axis, piece.at) for piece in pieces}):
        on_it, name = [piece for piece in pieces if piece[:2] == point], phrases.position(*point)
        if 0 < point.position < work.canvas[point.axis]:
            yield phrases.line(point.axis, name, at(point), on_it, {y for x, y in overs if point == (X, x)})
        elif on_it:
            yield phrases.line(point.axis, "", name, on_it)


def _rectangles(rows: Table) -> list[Paint]:
    return [Paint(*row) for row in rows[["color", "x0", "y0", "x1", "y1", "shade"]].tolist()]


def _sides(paints: list[Paint]) -> set[GridPoint]:
    return {GridPoint(*side) for paint in paints for side in zip((X, Y, X, Y), paint[1:5], strict=True)}


def _ends(work: Composition) -> set[GridPoint]:
    """The grid points that lines stand on or end at, and the sides of insets."""
    return _sides(work.insets) | {
        GridPoint(*point) for p in work.pieces for point in ((p.axis, p.at), (1 - p.axis, p.start), (1 - p.axis, p.end))
    }


def _uncovered(canvas: tuple[float, float], paints: list[Paint]) -> list[Paint]:
    """White rectangles over what these leave bare, with no grid points but theirs."""
    whites: list[Paint] = []
    for top, bottom in itertools.pairwise(sorted({0.0, canvas[Y], *(y for p in paints for y in (p.top, p.bottom))})):
        covered = sorted(x for p in paints if p.top <= top < p.bottom for x in (p.left, p.right))
        sides = [0.0, *covered, canvas[X]]
        for left, right in zip(sides[::2], sides[1::2], strict=True):
            above = [white for white in whites if (white.left, white.right, white.bottom) == (left, right, top)]
            if above:
                whites[whites.index(above[0])] = above[0]._replace(bottom=bottom)
            elif left < right:
                whites.append(Paint(WHITE, left, top, right, bottom))
    return whites


def _sketch(work: Composition, change: str, body: list[str]) -> str:
    info = work.info
    known = facts(Info(parent=info.id, change=change, palette=info.palette)).values()
    canvas = "canvas {} x {} {}".format(*map(number_text, work.canvas), info.unit) + " lozenge" * work.lozenge
    name = f"id {word_text(f'{info.id}-variation')}" if info.id else ""
    lines = [version_line(work.batch).strip(), "", opening("sketch", info.title), name, *known, canvas, *body, "}"]
    return "".join(f"{line}\n" for _, line in format_lines(lines))
