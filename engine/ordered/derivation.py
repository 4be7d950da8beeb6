"""A real work's one derivation: its lines and areas, in the order in which the grammar would add them."""

import statistics
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered.board import Sides
from stijl.engine.sampler import MAX_AREAS, MAX_LINES
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Row, Table
from stijl.grammar.structure import structure
from stijl.grammar.words import COLORS, FILL_BOTH, MILLIMETRES, WHITE

TICKS = 2.0**24  # in the shorter side. Lengths are whole ticks, so that their sums and differences are exact
USUAL_SIDE = 500.0  # mm, for a work whose canvas has no unit


@dataclass(frozen=True)
class RealLine:
    """`drawn_ends` reach past `ends` where the line is first drawn longer, and cut back once its ring is closed."""

    axis: int
    position: float
    ends: tuple[float, float]
    drawn_ends: tuple[float, float]
    width: float
    gaps: tuple[float, float]
    fills: tuple[int, int]


class RealArea(NamedTuple):
    color: int
    sides: Sides


class Derivation(NamedTuple):
    """Lengths are shares of the shorter side. The first `spanning` lines span the canvas. Large areas come first."""

    canvas: tuple[float, float]
    shorter_mm: float
    usual_width: float
    lines: list[RealLine]
    spanning: int
    areas: list[RealArea]


def derivations(batch: Batch) -> list[Derivation]:
    """One for each work, all of which must be legal."""
    found = structure(batch)
    strokes, areas = (
        np.split(found.strokes, found.stroke_offsets[1:-1]),
        np.split(found.areas, found.area_offsets[1:-1]),
    )
    return [
        _derivation(work, its_strokes[~its_strokes["seam"]], its_areas[its_areas["color"] != WHITE])
        for work, its_strokes, its_areas in zip(batch, strokes, areas, strict=True)
    ]


def _derivation(work: Composition, strokes: Table, areas: Table) -> Derivation:
    if (
        np.bincount(strokes["axis"]).max() > MAX_LINES
        or np.bincount(areas["color"], minlength=len(COLORS)).max() > MAX_AREAS
    ):
        raise LimitError(
            f"'{work.id or work.info.title}' has too many lines or areas for the ordered model",
            f"leave it out: the limits are {MAX_LINES} lines of each direction and {MAX_AREAS} areas of each colour",
        )
    shorter = min(work.canvas)

    def scaled(length: float) -> float:
        return round(length / shorter * TICKS) / TICKS

    def real_line(stroke: Row) -> RealLine:
        on_it = [piece for piece in work.pieces if (piece.axis, piece.at) == (stroke["axis"], stroke["position"])]
        start_fill = next((piece.start_fill for piece in on_it if piece.start == stroke["low"]), FILL_BOTH)
        end_fill = next((piece.end_fill for piece in on_it if piece.end == stroke["high"]), FILL_BOTH)
        ends, gaps = (
            (scaled(stroke["low"]), scaled(stroke["high"])),
            (scaled(stroke["start_gap"]), scaled(stroke["end_gap"])),
        )
        position, width = scaled(stroke["position"]), stroke["width"] / shorter
        return RealLine(int(stroke["axis"]), position, ends, ends, width, gaps, (start_fill, end_fill))

    canvas = scaled(work.canvas[0]), scaled(work.canvas[1])
    lines = _in_order([real_line(stroke) for stroke in strokes], canvas)
    return Derivation(
        canvas,
        shorter * MILLIMETRES[work.info.unit] if work.info.unit else USUAL_SIDE,
        statistics.median_low(line.width for line in lines),
        lines,
        sum(_spans(line, canvas) for line in lines),
        [
            RealArea(int(a["color"]), (scaled(a["x0"]), scaled(a["y0"]), scaled(a["x1"]), scaled(a["y1"])))
            for a in areas
        ],
    )


def _spans(line: RealLine, canvas: tuple[float, float]) -> bool:
    return line.drawn_ends == (0.0, canvas[1 - line.axis]) and 0.0 < line.position < canvas[line.axis]


def _in_order(lines: list[RealLine], canvas: tuple[float, float]) -> list[RealLine]:
    """Spanning lines by axis and position, and then always the longest line whose ends have something to lean on.

    Where none has, the line that needs least is drawn on to the next thing that it meets.
    """
    waiting, placed = list(lines), list[RealLine]()
    while waiting:
        drawn = [replace(line, drawn_ends=_ends_among(line, placed, canvas)) for line in waiting]
        best = min(range(len(waiting)), key=lambda i: _precedence(drawn[i], canvas))
        placed = _with_line(placed, drawn[best])
        del waiting[best]
    spanning = sorted((line for line in placed if _spans(line, canvas)), key=lambda line: (line.axis, line.position))
    return spanning + [line for line in placed if not _spans(line, canvas)]


def _precedence(line: RealLine, canvas: tuple[float, float]) -> tuple[float, bool, float]:
    length, drawn_length = line.ends[1] - line.ends[0], line.drawn_ends[1] - line.drawn_ends[0]
    return drawn_length - length, not _spans(line, canvas), -length


def _ends_among(line: RealLine, placed: list[RealLine], canvas: tuple[float, float]) -> tuple[float, float]:
    stops = [0.0, canvas[1 - line.axis]]
    stops += [
        other.position
        for other in placed
        if other.axis != line.axis and other.drawn_ends[0] <= line.position <= other.drawn_ends[1]
    ]
    return max(stop for stop in stops if stop <= line.ends[0]), min(stop for stop in stops if stop >= line.ends[1])


def _with_line(placed: list[RealLine], line: RealLine) -> list[RealLine]:
    """Lines on one grid point that run into each other, as when a block of colour parts them, are taken as one."""
    for number, other in enumerate(placed):
        if (other.axis, other.position) == (line.axis, line.position) and max(
            other.drawn_ends[0], line.drawn_ends[0]
        ) < min(other.drawn_ends[1], line.drawn_ends[1]):
            ends = min(other.ends[0], line.ends[0]), max(other.ends[1], line.ends[1])
            drawn = min(other.drawn_ends[0], line.drawn_ends[0]), max(other.drawn_ends[1], line.drawn_ends[1])
            return [*placed[:number], replace(other, ends=ends, drawn_ends=drawn), *placed[number + 1 :]]
    return [*placed, line]
