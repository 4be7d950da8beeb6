"""Where the canvas lies in a picture that is seen square-on.

A composition's lines and colours hang together, and end at the canvas edge. A frame, a margin or a wall is a ring
round them that nothing crosses. White on white, the edge itself is only a faint shadow, or not there to see.
"""

import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.marks import SLACK, STRONG, Marks, find_content, find_marks
from stijl.engine.extraction.raster import WIDEST_LINE, Box, Mask, Raster, upright
from stijl.grammar.words import HORIZONTAL, MAX_GAP, VERTICAL

FAINT = 0.012  # of white: a step that shows the canvas edge, if it runs all along a side

Span = tuple[int, int]


def find_canvas(view: Raster) -> Box:
    whole = Box(0, 0, view.shape[1], view.shape[0])
    marks = find_marks(view)
    if not (marks.edges[VERTICAL].any() or marks.edges[HORIZONTAL].any()):
        return whole
    content = find_content(marks)
    if min(content.right - content.left, content.bottom - content.top) < 2:
        return whole
    content = _without_frames(_within_outline(content, marks), marks)
    content = _up_to_the_paint(view, content, marks)
    framed = sum(abs(side - border) > SLACK for side, border in zip(content, whole, strict=True)) >= 3
    left, top, right, bottom = (_margin_kept(*side, marks.white, framed) for side in _from_each_side(view, content))
    return Box(content.left - left, content.top - top, content.right + right, content.bottom + bottom)


def _within_outline(box: Box, marks: Marks) -> Box:
    """The innermost closed ring of edges that belong to no line, if lines lie within: it shuts out a busy backdrop."""
    edges, lines = (
        [upright(box.of(mask), axis) for axis, mask in enumerate(pair)] for pair in (marks.edges, marks.lines)
    )
    across, down = (_bare_sides(edges[axis], lines[axis], lines[1 - axis].T) for axis in (VERTICAL, HORIZONTAL))
    if not across or not down:
        return box
    holds_the_lines = _holds(lines[VERTICAL], across, down), _holds(lines[HORIZONTAL], down, across)
    overruns = _overruns(edges[VERTICAL], across, down) + _overruns(edges[HORIZONTAL], down, across)
    if not all(holds_the_lines) or not any(mask.any() for mask in lines) or overruns > 1:
        return box
    return Box(box.left + across[0], box.top + down[0], box.left + across[1], box.top + down[1])


def _bare_sides(edges: Mask, lines: Mask, crossing: Mask) -> Span | None:
    """The long upright edges nearest to the middle, one on each side, that are no line's face and that none crosses."""
    bare = raster.dilated(edges & ~raster.dilated(lines, 2 * SLACK, 1), SLACK, 1)
    crossed = raster.eroded(np.ascontiguousarray(crossing), 4 * SLACK, 3).any(axis=0)
    long, middle = np.flatnonzero((bare.mean(axis=0) > 0.4) & ~crossed), bare.shape[1] / 2
    before, after = long[long < middle], long[long > middle]
    if not len(before) or not len(after) or after[0] - before[-1] < 6 * SLACK:
        return None
    return max(int(before[-1]) - SLACK // 2, 0), int(after[0]) + SLACK // 2 + 1


def _holds(lines: Mask, across: Span, down: Span) -> bool:
    """Whether upright lines run through the inside of a ring at least half as much as through the whole."""
    inside = lines[down[0] + 3 * SLACK : down[1] - 3 * SLACK, across[0] + 3 * SLACK : across[1] - 3 * SLACK]
    return bool(inside.any(axis=1).mean() >= 0.5 * lines.any(axis=1).mean())


def _overruns(edges: Mask, across: Span, down: Span) -> int:
    """At how many corners a ring's upright sides run on, as those of a cell do and those of a canvas do not."""
    sides = [edges[:, max(side - SLACK, 0) : side + SLACK].max(axis=1, initial=False) for side in across]
    outward = [beyond for side in sides for beyond in (side[: down[0]][::-1], side[down[1] :])]
    return sum(bool(beyond[2 * SLACK : 20 * SLACK].sum() > 6 * SLACK) for beyond in outward)


def _without_frames(box: Box, marks: Marks) -> Box:
    """Peel off each closed ring that nothing from within reaches."""
    while min(box.right - box.left, box.bottom - box.top) > 10 * SLACK:
        vertical, horizontal = (box.of(edges) for edges in marks.edges)
        rim = 2 * SLACK
        sides = (vertical.T[:rim], horizontal[:rim], vertical.T[-rim:], horizontal[-rim:])
        columns = np.flatnonzero(horizontal[rim:-rim].any(axis=0))
        rows = np.flatnonzero(vertical[:, rim:-rim].any(axis=1))
        if sum(side.any(axis=0).mean() > 0.6 for side in sides) < 3 or not len(columns) or not len(rows):
            break
        depths = np.array([columns[0], rows[0], vertical.shape[1] - 1 - columns[-1], len(vertical) - 1 - rows[-1]])
        if depths.min() < 2:
            break
        box = Box(*(box + np.minimum(depths, 2 * np.sort(depths)[1]) * (1, 1, -1, -1)).tolist())
    return box


def _up_to_the_paint(view: Raster, box: Box, marks: Marks) -> Box:
    """Cut off any plain strip beyond the bare side of a coloured or black cell: only the canvas edge is like that."""
    inset = round(0.03 * raster.longer_side(box.of(view)))
    vertical, horizontal = (box.of(edges) for edges in marks.edges)
    columns, rows = (
        horizontal[inset:-inset].max(axis=0, initial=False),
        vertical[:, inset:-inset].max(axis=1, initial=False),
    )
    cuts = []
    for (inward, depth), crossed in zip(
        _from_each_side(view, box), (columns, rows, columns[::-1], rows[::-1]), strict=True
    ):
        plain = int(crossed.argmax()) if crossed.any() else 0
        bare = any(_ends_in_a_plane(inward, depth + plain + step, marks.white) for step in (0, SLACK // 2))
        before = inward[depth + max(plain - 2 * SLACK, 0) : depth + plain + 1].max(axis=2)
        is_line = np.median(before, axis=1).min() < 0.45 * marks.white
        cuts.append(plain if bare and not is_line and 1 < plain < 2 * inset else 0)
    return Box(*(box + np.multiply(cuts, (1, 1, -1, -1))).tolist())


def _ends_in_a_plane(inward: Raster, depth: int, white: float) -> bool:
    """Whether a coloured or a black cell begins at this row, with no line before it."""
    beyond = np.median(inward[max(depth - SLACK, 0)], axis=0)
    first = inward[depth + SLACK // 2 : depth + SLACK] - beyond
    colored = (np.ptp(first, axis=2) > STRONG * white).all(axis=0)
    widest = WIDEST_LINE * len(inward)
    black = (inward[depth + SLACK : depth + round(0.7 * widest)].max(axis=2) < beyond.max() / 2).all(axis=0)
    return bool(colored.mean() > 0.04 or raster.opened(black[None], widest, 1).any())


def _from_each_side(view: Raster, box: Box) -> list[tuple[Raster, int]]:
    """For the left, top, right and bottom: the picture as rows from its border inwards, and the row of the box."""
    across, down = view[box.top : box.bottom].swapaxes(0, 1), view[:, box.left : box.right]
    return [
        (across, box.left),
        (down, box.top),
        (across[::-1], len(across) - box.right),
        (down[::-1], len(down) - box.bottom),
    ]


def _margin_kept(inward: Raster, depth: int, white: float, framed: bool) -> int:
    """How much of what lies beyond the content, on one side, is still canvas: white cells and the gaps of lines."""
    if depth <= 1:
        return depth
    halfway = inward[depth // 2].astype(int)
    if not framed and (np.abs(halfway - np.median(halfway, axis=0)).max(axis=1) > STRONG * white).mean() > 0.1:
        return depth  # cells go on there
    first = inward[depth : depth + 2 * SLACK].astype(int)
    beyond = np.median(inward[max(depth - SLACK, 0)], axis=0)
    if beyond.max() < white / 2 or np.ptp(beyond) > 1.5 * STRONG * white or _ends_in_a_plane(inward, depth, white):
        return 0
    dark = first.max(axis=2) < beyond.max() / 2
    ends_in_a_line = (dark.sum(axis=0) >= SLACK).mean() > 0.25
    if not ends_in_a_line and (np.abs(first - beyond).max(axis=2) > STRONG * white).any(axis=0).mean() > 0.5:
        return 0  # the outline itself
    reach = depth if ends_in_a_line else round(MAX_GAP * (len(inward) - depth))
    clear = ~raster.dilated(dark.any(axis=0)[None], 2 * SLACK, 1)[0]
    start = depth + SLACK
    if clear.mean() < 0.25:
        clear[:], start = True, depth - SLACK // 2
    outward = inward[max(depth - reach, 0) : start][::-1][:, clear].mean(axis=2)
    if len(outward) > 2 and clear.any():
        # A true edge keeps its sign and nearly its place along each part of the side, where grain does neither.
        parts = np.array_split(outward[2:] - outward[:-2], min(8, clear.sum()), axis=1)
        steps = np.abs(np.stack([part.mean(axis=1) for part in parts], axis=1)).astype(np.float32)
        shown = np.flatnonzero(np.median(raster.dilated(steps, 1, 3), axis=1) > FAINT * white)
        if len(shown):
            return max(int(shown[0]) + 2 + depth - start, 0)
    return 0 if framed else depth
