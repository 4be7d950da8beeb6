"""What the walk cannot build: a width that changes along a line, or a line that ends on a seam, say.

Such a work is taken as a *draft* that the walk can build, with stretches of its lines amended: given another width, or
taken away, which leaves a seam between two colours. Sampling never amends a work.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from stijl.grammar.batch import Composition, Piece
from stijl.grammar.geometry import Bools, Floats
from stijl.grammar.grid import OPEN, SEAM, grid_for, lay_out
from stijl.grammar.words import X, Y

FIRST_CHANCE, NEXT_CHANCE = 1e-3, 0.5  # of an amendment
WIDTHS = 100  # steps of 10% that an amended width may have
THINNEST = 0.25  # of the least room between grid points: a drafted line's width, where the usual one does not fit


class Amendment(NamedTuple):
    words: str
    sides: tuple[float, float, float, float]
    log_prob: float


def drafts(work: Composition) -> Iterator[tuple[Composition, list[Amendment]]]:
    """Ever fuller drafts. The first has lines only where others end on seams, and the last on every grid point."""
    grid, counts = grid_for(work.batch.geometry), [len(points) for points in work.points]
    lay_out(work.work, grid)
    segments = [grid.segments[axis, : counts[axis], : counts[1 - axis] - 1] for axis in (X, Y)]
    lined, bounded = [each > SEAM for each in segments], [each != OPEN for each in segments]
    everywhere = [each | np.pad(np.ones_like(each[2:]), ((1, 1), (0, 0))) for each in lined]
    for drafted in (_supported(lined, bounded), _supported(bounded, bounded), _supported(everywhere, everywhere)):
        yield _draft(work, segments, drafted)


def _supported(lined: list[Bools], bounded: list[Bools]) -> list[Bools]:
    """Add the seams that lines end on, and draw lines along the edge on, until every end leans on a line."""
    lined, before = [each.copy() for each in lined], -1
    while before < (before := sum(int(each.sum()) for each in lined)):
        for axis, at, start, end in list(_runs(lined)):
            across, seams, last = lined[1 - axis], bounded[1 - axis], len(lined[1 - axis]) - 1
            for point, beyond in ((start, start - 1), (end, end)):
                beside = slice(max(at - 1, 0), at + 1)
                if 0 < point < last and not across[point, beside].all():
                    if seams[point, beside].all():
                        across[point, beside] = True
                    else:
                        lined[axis][at, beyond] = True
    return lined


def _runs(lined: list[Bools]) -> Iterator[tuple[int, int, int, int]]:
    for axis, each in enumerate(lined):
        for (at, start), (_, end) in np.argwhere(np.diff(each, prepend=False, append=False)).reshape(-1, 2, 2).tolist():
            yield axis, at, start, end


def _draft(work: Composition, segments: list[Floats], lined: list[Bools]) -> tuple[Composition, list[Amendment]]:
    """Each line of a draft has the width of its longest piece."""
    pieces, points, lines, stretches = work.pieces, work.points, [], []
    usual = float(np.median([piece.width for piece in pieces]))
    for axis, at, start, end in _runs(lined):
        along, position = points[1 - axis], points[axis][at]
        own = [pieces[number] if number > SEAM else None for number in segments[axis][at, start:end]]
        room = THINNEST * float(np.diff(points[axis][max(at - 1, 0) : at + 2]).min())
        longest = max(filter(None, own), key=lambda piece: piece.end - piece.start, default=None)
        line = Piece(axis, position, along[start], along[end], longest.width if longest else min(usual, room))
        if first := own[0]:
            line = line._replace(start_gap=first.start_gap, start_fill=first.start_fill)
        if last := own[-1]:
            line = line._replace(end_gap=last.end_gap, end_fill=last.end_fill)
        lines.append(line)
        for width, run in itertools.groupby(enumerate(own, start), lambda step: step[1].width if step[1] else 0.0):
            if width != line.width:
                steps = [step for step, _ in run]
                stretches.append(
                    (line._replace(start=along[steps[0]], end=along[steps[-1] + 1], width=width), end - start)
                )
    amendments = [_amendment(*stretch, len(lines), number) for number, stretch in enumerate(stretches)]
    return Composition.build(work.canvas, lines, work.paints, lozenge=work.lozenge), amendments


def _amendment(stretch: Piece, steps: int, lines: int, number: int) -> Amendment:
    """It picks a line, each end at one of its grid points or anywhere along it, and a width or none at even odds."""
    chance = (NEXT_CHANCE if number else FIRST_CHANCE * (1 - NEXT_CHANCE)) / lines / (steps + 2) ** 2 / 2
    at, start, end = stretch.at, stretch.start, stretch.end
    sides = (at, start, at, end) if stretch.axis == X else (start, at, end, at)
    if stretch.width:
        return Amendment("change of width along a line", sides, math.log(chance / WIDTHS))
    return Amendment("stretch without a line", sides, math.log(chance))
