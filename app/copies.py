"""Telling copies of one painting by their geometry, since titles repeat and two data sets share no ids."""

import itertools

import numpy as np

from stijl.grammar.batch import Batch, Composition
from stijl.grammar.geometry import Floats
from stijl.grammar.words import BLACK, RED

SAMPLES = 40  # along each side of the unit square
BLUR = 0.03  # of a side: how far two measurements of one line may lie apart
COLOR_WEIGHT = 0.3
SAME = 0.25  # two digitisations of a painting lie well within this distance, and few other pairs do


def distances(these: Batch, those: Batch) -> Floats:
    """How unlike each of these is to each of those in lines, colours and aspect, however it is turned or mirrored."""
    (lines, colors, aspects), (other_lines, other_colors, other_aspects) = _sampled(these), _sampled(those)
    colored, other_colored = colors.sum(axis=1, keepdims=True), other_colors.sum(axis=1, keepdims=True)
    areas = colored.sum(axis=(1, 2, 3))[:, None] + other_colored.sum(axis=(1, 2, 3))
    least = np.full((len(these), len(those)), np.inf)
    for is_turned, x_step, y_step in itertools.product((False, True), (1, -1), (1, -1)):
        views = [image[..., ::x_step, ::y_step] for image in (lines, colors, colored)]
        if is_turned:
            views = [view.swapaxes(2, 3) for view in (views[0][:, ::-1], *views[1:])]
        shared_lines, same_color, both_colored = map(_products, views, (other_lines, other_colors, other_colored))
        either_colored = areas - both_colored
        color = (either_colored - same_color) / np.maximum(either_colored, 1)
        aspect = np.abs((-aspects if is_turned else aspects)[:, None] - other_aspects)
        least = np.minimum(least, 1 - shared_lines + COLOR_WEIGHT * color + aspect)
    return least


def _products(images: Floats, others: Floats) -> Floats:
    return np.tensordot(images, others, axes=([1, 2, 3], [1, 2, 3]))


def _sampled(works: Batch) -> tuple[Floats, Floats, Floats]:
    """Blurred lines as [work, direction, x, y], colours as [work, colour, x, y], and the log of each aspect."""
    lines = np.zeros((len(works), 2, SAMPLES, SAMPLES))
    colors = np.zeros((len(works), BLACK + 1, SAMPLES, SAMPLES))
    for i, work in enumerate(works):
        _sample(work, lines[i], colors[i])
    canvas = works.geometry.canvas
    # One of the two data sets has no gray, so it counts as white.
    return lines, colors[:, RED:], np.log(canvas[:, 0] / canvas[:, 1])


def _sample(work: Composition, lines: Floats, colors: Floats) -> None:
    shares = (np.arange(SAMPLES) + 0.5) / SAMPLES
    xs, ys = positions = [shares * side for side in work.canvas]
    for piece in work.pieces:
        across = np.exp(-(((shares - piece.at / work.canvas[piece.axis]) / BLUR) ** 2) / 2)
        along = (piece.start <= positions[1 - piece.axis]) & (positions[1 - piece.axis] < piece.end)
        lines[piece.axis] += np.outer(along, across) if piece.axis else np.outer(across, along)
    lines /= np.linalg.norm(lines) or 1
    for paint in work.paints:
        inside = np.outer((paint.left <= xs) & (xs < paint.right), (paint.top <= ys) & (ys < paint.bottom))
        colors[:, inside] = 0
        colors[paint.color, inside] = 1
