"""What a style's works share, and its own works should too: a format, a width of line, a palette, and their ranges."""

import numpy as np

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choices import Choice
from stijl.engine.ordered.choosing import PARTS
from stijl.engine.ordered.parameters import HABIT_SPREAD, Bins, Factor, Weights
from stijl.engine.ordered.steps.canvas import ASPECTS, USUAL_WIDTHS
from stijl.grammar.batch import Batch
from stijl.grammar.formats.shades import PALETTE_NAMES
from stijl.grammar.geometry import Floats, owners
from stijl.grammar.words import COLORS, NO_SHADE

LEAST_SHARE, LEAST_WORKS = 0.25, 3  # that have one size, for it to be a habit
SAME_SHADE = 4  # of 255, in each of red, green and blue
UNUSED_COLOR = -9.0  # the log odds of a colour that no work has: it is drawn only where a rule asks for it
UNSEEN_SIZE, LEEWAY = -5.0, 0.1  # the log odds of a size that is beyond all the works' by more than this log


def habits_of(works: Batch) -> dict[Choice, Floats]:
    """Rows of a size and its share of the works. The square is always one, unless other formats leave it no share."""
    by_choice = _sizes_of(works)
    aspects, habits = by_choice[choices.ASPECT], {choice: _shared(sizes) for choice, sizes in by_choice.items()}
    sizes, shares = habits[choices.ASPECT].T
    if 1.0 not in sizes and shares.sum() < 0.99:
        square = (1 - shares.sum()) * (np.sum(aspects == 1.0) + 0.5) / (len(works) + 1)
        habits[choices.ASPECT] = np.vstack([habits[choices.ASPECT], [1.0, round(square, 6)]])
    return habits


def _sizes_of(works: Batch) -> dict[Choice, Floats]:
    canvas, pieces = works.geometry.canvas, works.geometry.pieces
    widths = np.array([np.median(each) for each in np.split(pieces["width"], works.geometry.piece_offsets[1:-1])])
    shorter = canvas.min(axis=1)
    return {choices.ASPECT: canvas[:, 0] / canvas[:, 1], choices.SIDE: shorter, choices.USUAL_WIDTH: widths / shorter}


def unseen_sizes(works: Batch) -> list[Weights]:
    """Factors against aspects and usual widths well beyond all the works', which would stand out on any sheet."""
    by_choice, factors = _sizes_of(works), []
    for choice, scale in ((choices.ASPECT, ASPECTS), (choices.USUAL_WIDTH, USUAL_WIDTHS)):
        seen = np.log(by_choice[choice])
        is_beyond = (scale[1:] < seen.min() - LEEWAY) | (scale[:-1] > seen.max() + LEEWAY)
        parts_then_habits = Bins(f.OPTION, (np.arange(PARTS) + 0.5).tolist())
        factors.append(Weights(Factor(choice, [parts_then_habits]), UNSEEN_SIZE * np.r_[is_beyond, False][None]))
    return factors


def _shared(sizes: Floats) -> Floats:
    rows, left = [], sizes
    while len(left):
        are_near = np.abs(np.log(left[:, None] / left)) < HABIT_SPREAD
        group = are_near[are_near.sum(axis=1).argmax()]
        if group.sum() < max(LEAST_WORKS, LEAST_SHARE * len(sizes)):
            break
        rows.append((np.quantile(left[group], 0.5, method="lower"), round(group.sum() / len(sizes), 6)))
        left = left[~group]
    return np.reshape(rows, (-1, 2))


def palette_of(works: Batch) -> dict[str, int]:
    """The shade of each colour that at least four in five of the works which have it agree on."""
    paints, palette = works.geometry.paints, {}
    for number, name in enumerate(PALETTE_NAMES):
        shades = np.array([info.palette.get(name, NO_SHADE) for info in works.infos])[works.info_rows]
        own, rows = paints["color"] == number, owners(works.geometry.paint_offsets)
        shaded = own & (paints["shade"] != NO_SHADE)
        shades[rows[shaded]] = paints["shade"][shaded]
        shades = shades[np.unique(rows[own])] if 0 < number < len(COLORS) and own.any() else shades
        channels = shades[:, None] >> np.array([16, 8, 0]) & 255
        agree = (np.abs(channels[:, None] - channels).max(axis=2) <= SAME_SHADE) & (shades != NO_SHADE)
        if agree.sum(axis=1).max() >= max(0.8 * len(shades), 2) and (shade := shades[agree.sum(axis=1).argmax()]) >= 0:
            palette[name] = int(shade)
    return palette


def unused_colors(works: Batch) -> list[Weights]:
    """A factor against each colour that none of the works has, if there is any."""
    is_unused = np.bincount(works.geometry.paints["color"], minlength=len(COLORS))[1:] == 0
    sides = [Bins(f.COLOR, (np.arange(1, len(COLORS) - 1) + 0.5).tolist()), Bins(f.OPTION, [0.5])]
    logs = np.outer(is_unused, [0.0, UNUSED_COLOR]).reshape(1, -1)
    return [Weights(Factor(choices.AREA_COUNT, sides), logs)] if is_unused.any() else []
