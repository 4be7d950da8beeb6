"""The last step for works that come near the rules without meeting them: sliding their grid points.

On the tape, moving a line changes the odds of every later choice, and so often changes the choices. Here the work
keeps its lines and colours, and only their proportions give, as little as they need to.
"""

from dataclasses import replace
from threading import Event

import numpy as np

from stijl.engine.pins import tidy
from stijl.engine.search.conditions import Scales
from stijl.engine.search.target import Target
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Bools, Floats, Ints, owners
from stijl.grammar.legality import is_legal

TIGHTNESS = np.geomspace(8, 200, 240)
GIVE = 0.5  # the usual slide, as the log of the change in the ratio of the spaces on a grid point's two sides
STEPS = (0.05, 0.2, 0.6)
TRIAL = 3  # turns; if none brings any work nearer, what is unmet is no matter of proportions


def slid(
    works: Batch, target: Target, scales: Scales, random: np.random.Generator, stop: Event
) -> tuple[Batch, Floats]:
    """The works after sliding, and the log of how likely so much sliding is: minus infinity if it was not enough."""
    geometry, count = works.geometry, len(works)
    points = np.concatenate([geometry.xs, geometry.ys])
    owner = np.concatenate([owners(geometry.x_offsets), owners(geometry.y_offsets)])
    shorter_side, slides = geometry.canvas.min(axis=1)[owner], np.zeros(len(points))
    free = np.flatnonzero(_is_free(works, points, owner))
    free = free[np.argsort(owner[free], kind="stable")]
    choices = np.bincount(owner[free], minlength=count)
    first_choice = choices.cumsum() - choices

    def with_points(points: Floats) -> Batch:
        return replace(works, geometry=geometry._replace(xs=points[: len(geometry.xs)], ys=points[len(geometry.xs) :]))

    distance = target.distances(works, scales).sum(axis=0)
    helped = False
    for turn, tightness in enumerate(TIGHTNESS):
        moving = np.flatnonzero((distance > 0) & (choices > 0))
        if stop.is_set() or not len(moving) or (turn == TRIAL and not helped):
            break
        point = free[first_choice[moving] + random.integers(choices[moving])]
        step = random.normal(size=len(moving)) * random.choice(STEPS, len(moving))
        low, at, high = points[point - 1], points[point], points[point + 1]
        there = tidy(low + (high - low) / (1 + (high - at) / (at - low) * np.exp(-step)), shorter_side[point])
        proposed = points.copy()
        proposed[point] = np.where((low < there) & (there < high), there, at)

        tried = with_points(proposed)[moving]
        new_distance = target.distances(tried, scales).sum(axis=0)
        gain = (
            tightness * (distance[moving] - new_distance) + _log_odds(slides[point] + step) - _log_odds(slides[point])
        )
        taken = (gain + random.exponential(size=len(moving)) > 0) & is_legal(tried)
        helped |= bool((new_distance < distance[moving]).any())
        points[point[taken]], distance[moving[taken]] = proposed[point[taken]], new_distance[taken]
        slides[point[taken]] += step[taken]
    return with_points(points), np.where(distance == 0, np.bincount(owner, _log_odds(slides), count), -np.inf)


def _log_odds(slides: Floats) -> Floats:
    return -np.abs(slides) / GIVE


def _is_free(works: Batch, points: Floats, owner: Ints) -> Bools:
    """Neither an edge nor a pin."""
    is_start, axis = points == 0, np.arange(len(points)) >= len(works.geometry.xs)
    free: Bools = ~is_start & ~np.roll(is_start, -1)
    for pin in works.named.values():
        free &= (axis != pin.axis) | ~np.isclose(points, pin.positions[owner], rtol=1e-9, atol=0)
    return free
