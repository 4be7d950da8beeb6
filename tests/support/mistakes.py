"""Where a reading differs from the work that was photographed. All is in shares of the canvas."""

import numpy as np

from stijl.grammar.words import BLACK, GRAY, WHITE

ACROSS, ALONG = 0.03, 0.05  # how far a line and its ends may be out
EDGE, STUB, SLIVER = 0.02, 0.08, 0.03  # photographs crop the first, and the others are black blocks or lost


def lines_of(work, axis):
    """Rows of position, start and end, with the pieces of a line joined."""
    lines, (across, along) = [], work.canvas[:: 1 - 2 * axis]
    for piece in sorted((piece for piece in work.pieces if piece.axis == axis), key=lambda piece: piece.start):
        at = np.clip(piece.at, piece.width / 2, across - piece.width / 2) / across
        start, end = (piece.start + piece.start_gap) / along, (piece.end - piece.end_gap) / along
        if earlier := next((line for line in lines if abs(line[0] - at) < 0.008 and start < line[2] + 0.03), None):
            earlier[2] = max(earlier[2], end)
        else:
            lines.append([at, start, end])
    return lines


def unmatched_lines(work, found, axis):
    these, those = lines_of(work, axis), lines_of(found, axis)
    pairs = [(abs(one[0] - other[0]), one, other) for one in these for other in those]
    for _, one, other in sorted(pairs):
        if one in these and other in those and (np.abs(np.subtract(one, other)) <= (ACROSS, ALONG, ALONG)).all():
            these.remove(one)
            those.remove(other)
    for at, start, end in these + those:
        if EDGE < at < 1 - EDGE and end - start > STUB:
            yield (at, start, at, end) if axis == 0 else (start, at, end, at)


def colored_boxes(work):
    boxes = [(paint.color, *paint[1:5]) for paint in work.paints]
    for axis, at, start, end, width, *_ in (piece[:5] for piece in work.pieces):
        low = np.clip(at - width / 2, 0, work.canvas[axis] - width)
        boxes.append((BLACK, low, start, low + width, end) if axis == 0 else (BLACK, start, low, end, low + width))
    return np.reshape(boxes, (-1, 5)) / (1, *work.canvas, *work.canvas)


def unmatched_colors(work, other):
    theirs = colored_boxes(other)
    for color, *box in colored_boxes(work)[: len(work.paints)]:
        middle = np.add(box[:2], box[2:]) / 2
        near = ((theirs[:, 1:3] - ACROSS / 2 < middle) & (middle < theirs[:, 3:] + ACROSS / 2)).all(axis=1)
        if color not in (WHITE, GRAY) and min(np.subtract(box[2:], box[:2])) > SLIVER and color not in theirs[near, 0]:
            yield tuple(box)


def mistakes(work, found):
    """The boxes of lines and of red, yellow, blue and black cells that one has and the other lacks."""
    lines = [box for axis in (0, 1) for box in unmatched_lines(work, found, axis)]
    return [*lines, *unmatched_colors(work, found), *unmatched_colors(found, work)]


def is_doubted(boxes, extraction):
    """Whether a doubt touches one of these boxes."""
    doubted = [np.divide(doubt.box, extraction.composition.canvas * 2) for doubt in extraction.doubts]
    return any(
        (one[:2] - ACROSS <= other[2:]).all() and (other[:2] <= one[2:] + ACROSS).all()
        for one in doubted
        for other in map(np.array, boxes)
    )
