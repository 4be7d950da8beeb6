"""The paper's procedure, as kernels: spacings, then the fate of each segment, then colours.

A junction is one number, `x * SIDE + y`, and the canvas edges have junctions too. A segment is the junction at its
top or left end, doubled, plus its axis. Loops avoid branching on random numbers, which processors cannot predict: they
write every candidate to a list, and move on in the list only for those that count.
"""

from typing import NamedTuple

import numpy as np

from stijl.engine.paper.parameters import DELETED, INVISIBLE, PRESENT
from stijl.engine.paper.tables import COUNTS, LEVELS, Tables
from stijl.engine.tape import Tapes, read
from stijl.grammar.geometry import Floats, Geometry, Ints, Table, start_piece
from stijl.grammar.junctions import DOWN, LEFT, LEGAL_JUNCTIONS, RIGHT, UP
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import COLORS, HORIZONTAL, NO_SHADE, VERTICAL, WHITE, X, Y

SIDE = 32  # room for the grid points of one axis
CROSS = UP + DOWN + LEFT + RIGHT
ON_EDGE = 16  # added to a junction's pattern: anything may end on the canvas edge
MAY_STAND = np.concatenate([LEGAL_JUNCTIONS, np.ones(16, np.bool_)])
SEAM_BIT = 4096  # added to a segment that is to be invisible rather than deleted
WIDEST = 0.75  # of the distance to the nearest grid point
COLOR_COUNT = len(COLORS)
SHORTER_SIDE = 600.0  # mm; the paper models the canvas's proportion alone

# The first slot of each kind. Those before ASPECT_SLOT are for a sketch's canvas and line width.
ASPECT_SLOT, COUNT_SLOT, SPACING_SLOTS = 3, 4, 5
WIDTH_SLOTS = SPACING_SLOTS + 2 * COUNTS
FATE_SLOTS = WIDTH_SLOTS + 1 + 2 * COUNTS
SEGMENT_SLOTS = FATE_SLOTS + 3
COLOR_SLOTS = SEGMENT_SLOTS + 2 * COUNTS * COUNTS
SLOTS = COLOR_SLOTS + COUNTS * COUNTS


class Frames(NamedTuple):
    """What is settled about each work before its walk. Its canvas is in the geometry."""

    counts: Ints  # [work, axis]: inner grid points
    ticks: Floats  # to a canvas unit; lengths are whole ticks, so that their decimals are short
    line_widths: Floats  # that the sketch asks for, or NaN
    least_gaps: Floats  # between grid points, in ticks


class Scratch(NamedTuple):
    lines: Ints  # [junction]: its pattern, of lines alone
    bounds: Ints  # [junction]: its pattern, of lines and seams
    kept: Ints  # [axis * SIDE + grid point]: its segments that are not deleted
    queue: Ints  # segments or junctions that await their turn
    seams: Ints
    sums: Floats  # of the gaps up to each grid point
    widths: Floats  # [axis * SIDE + grid point]


def new_scratch() -> Scratch:
    lines, bounds = np.zeros((2, SIDE * SIDE), np.int64)
    queue, seams = np.zeros((2, 2 * SIDE * SIDE), np.int64)
    return Scratch(lines, bounds, np.zeros(2 * SIDE, np.int64), queue, seams, np.zeros(SIDE), np.zeros(2 * SIDE))


@kernel
def draw_outlines(tapes: Tapes, tables: Tables, canvas: Floats, counts: Ints) -> tuple[int, int]:
    """Draw each work's canvas and counts. The answer is room enough for grid points, and for pieces or paints."""
    points = squares = 0
    for work in range(len(tapes.keys)):
        place = read(tapes, work, ASPECT_SLOT) * (len(tables.aspects) - 1)
        below = min(int(place), len(tables.aspects) - 2)
        aspect = tables.aspects[below] + (place - below) * (tables.aspects[below + 1] - tables.aspects[below])
        canvas[work, X] = np.rint(SHORTER_SIDE * max(aspect, 1.0))
        canvas[work, Y] = np.rint(SHORTER_SIDE / min(aspect, 1.0))

        chance = read(tapes, work, COUNT_SLOT)
        pair = tables.first_counts[int(chance * LEVELS) & (LEVELS - 1)]
        while chance > tables.counts_up_to[pair]:
            pair += 1
        nv, nh = counts[work, X], counts[work, Y] = pair // COUNTS, pair % COUNTS
        points, squares = points + max(nv, nh) + 2, squares + (nv + 1) * (nh + 1)
    return points, squares


@kernel
def draw_works(tapes: Tapes, tables: Tables, frames: Frames, scratch: Scratch, out: Geometry) -> None:
    for work in range(len(tapes.keys)):
        nv, nh = int(frames.counts[work, X]), int(frames.counts[work, Y])
        for axis in range(2):
            points, offsets = (out.xs, out.x_offsets) if axis == X else (out.ys, out.y_offsets)
            offsets[work + 1] = offsets[work] + frames.counts[work, axis] + 2
            space_axis(tapes, work, tables, frames, out.canvas, axis, scratch, points[offsets[work] :])
        fill_grid(scratch, nv, nh)
        wishes = queue_wishes(tapes, work, tables, scratch.queue, nv, nh)
        seams = grant_wishes(scratch, wishes, nv * (nh + 1))
        settle_seams(tapes, work, tables, scratch, seams, nh)
        first_piece, first_paint = out.piece_offsets[work], out.paint_offsets[work]
        out.piece_offsets[work + 1] = first_piece + write_pieces(scratch, nv, nh, out.pieces[first_piece:])
        paints = write_paints(tapes, work, tables, scratch, nv, nh, out.paints[first_paint:])
        out.paint_offsets[work + 1] = first_paint + paints


@inline_kernel
def level(tapes: Tapes, work: int, slot: int) -> int:
    return int(read(tapes, work, slot) * LEVELS) & (LEVELS - 1)


@inline_kernel
def space_axis(
    tapes: Tapes, work: int, tables: Tables, frames: Frames, canvas: Floats, axis: int, scratch: Scratch, points: Floats
) -> None:
    """Place an axis's grid points by a Dirichlet, and give each the width of its lines."""
    count, ticks, asked, sums = frames.counts[work, axis], frames.ticks[work], frames.line_widths[work], scratch.sums
    total = 0.0
    for gap in range(count + 1):
        total += tables.gaps[axis, level(tapes, work, SPACING_SLOTS + axis * COUNTS + gap)]
        sums[gap] = total
    least_gap = frames.least_gaps[work]
    stretch = (np.floor(canvas[work, axis] * ticks) - least_gap * (count + 1)) / total
    usual = min(canvas[work, X], canvas[work, Y]) * ticks * tables.work_widths[level(tapes, work, WIDTH_SLOTS)]

    before, here = 0.0, np.rint(sums[0] * stretch) + least_gap
    points[0], points[count + 1] = 0.0, canvas[work, axis]
    for at in range(1, count + 1):
        after = np.rint(sums[at] * stretch) + least_gap * (at + 1)
        wanted = usual * tables.line_widths[axis, level(tapes, work, WIDTH_SLOTS + axis * COUNTS + at)]
        width = max(1.0, np.floor(min(wanted + 0.5, WIDEST * min(here - before, after - here))))
        points[at], scratch.widths[axis * SIDE + at] = here / ticks, asked if asked > 0 else width / ticks
        before, here = here, after


@inline_kernel
def fill_grid(scratch: Scratch, nv: int, nh: int) -> None:
    """Start with every segment present."""
    for x in range(nv + 2):
        pattern = CROSS + ON_EDGE * (x == 0 or x == nv + 1)
        for y in range(1, nh + 1):
            scratch.lines[x * SIDE + y] = scratch.bounds[x * SIDE + y] = pattern
            scratch.kept[HORIZONTAL * SIDE + y] = nv + 1
        for y in (0, nh + 1):
            scratch.lines[x * SIDE + y] = scratch.bounds[x * SIDE + y] = CROSS + ON_EDGE
        scratch.kept[VERTICAL * SIDE + x] = nh + 1


@inline_kernel
def queue_wishes(tapes: Tapes, work: int, tables: Tables, queue: Ints, nv: int, nh: int) -> int:
    """Queue the segments whose fate is to go, in a random order, and answer with how many."""
    present = tables.fates[PRESENT, level(tapes, work, FATE_SLOTS + PRESENT)]
    deleted = tables.fates[DELETED, level(tapes, work, FATE_SLOTS + DELETED)]
    invisible = tables.fates[INVISIBLE, level(tapes, work, FATE_SLOTS + INVISIBLE)]
    total = present + deleted + invisible
    deleted_below, gone_below = deleted / total, (deleted + invisible) / total

    count, slot = 0, SEGMENT_SLOTS
    for axis in range(2):
        inner, steps = (nv, nh + 1) if axis == VERTICAL else (nh, nv + 1)
        for at in range(1, inner + 1):
            for step in range(steps):
                junction = at * SIDE + step if axis == VERTICAL else step * SIDE + at
                chance = read(tapes, work, slot)
                # The low digits of the chance say nothing of the fate, so they can serve the shuffle.
                luck = int(chance * 2.0**48) & 0xFFFFFF
                queue[count] = (luck << 16) + 2 * junction + axis + SEAM_BIT * (chance >= deleted_below)
                count += chance < gone_below
                slot += 1
    for last in range(count):
        wish = queue[last]
        other = ((wish >> 16) * (last + 1)) >> 24
        queue[last] = queue[other]
        queue[other] = wish & 0xFFFF
    return count


@inline_kernel
def ends_of(segment: int) -> tuple[int, int, int, int]:
    """A segment's first junction and its arm there, then the same for its last."""
    first = segment >> 1
    return (first, DOWN, first + 1, UP) if segment & 1 == VERTICAL else (first, RIGHT, first + SIDE, LEFT)


@inline_kernel
def grid_point_of(segment: int) -> int:
    first = segment >> 1
    return first // SIDE if segment & 1 == VERTICAL else SIDE + first % SIDE


@inline_kernel
def grant_wishes(scratch: Scratch, wishes: int, verticals: int) -> int:
    """Take out each queued segment whose going leaves the lines legal, and answer with how many stay as seams."""
    lines, bounds, seams = scratch.lines, scratch.bounds, 0
    for turn in range(wishes):
        segment, is_seam = scratch.queue[turn] % SEAM_BIT, scratch.queue[turn] // SEAM_BIT
        first, first_arm, last, last_arm = ends_of(segment)
        at, is_vertical = grid_point_of(segment), 1 - (segment & 1)
        goes = int(MAY_STAND[lines[first] - first_arm] & MAY_STAND[lines[last] - last_arm])
        goes &= (scratch.kept[at] + is_seam > 1) & (verticals > is_vertical)
        deleted = goes & (1 - is_seam)
        lines[first] -= first_arm * goes
        lines[last] -= last_arm * goes
        bounds[first] -= first_arm * deleted
        bounds[last] -= last_arm * deleted
        scratch.kept[at] -= deleted
        verticals -= goes & is_vertical
        scratch.seams[seams] = segment
        seams += goes & is_seam
    return seams


@inline_kernel
def cell_chance(tapes: Tapes, work: int, corner: int, nh: int) -> float:
    """The slot that colours the cell with this top left corner."""
    return read(tapes, work, COLOR_SLOTS + corner // SIDE * (nh + 1) + corner % SIDE)


@inline_kernel
def color_at(tapes: Tapes, work: int, tables: Tables, corner: int, nh: int) -> int:
    chance, color = cell_chance(tapes, work, corner, nh), 0
    for passed in range(COLOR_COUNT - 1):
        color += chance >= tables.colors_up_to[passed]
    return color


@inline_kernel
def settle_seams(tapes: Tapes, work: int, tables: Tables, scratch: Scratch, seams: int, nh: int) -> None:
    """Drop each seam with one colour on both sides, or draw it if its grid point has nothing else."""
    for turn in range(seams):
        segment = int(scratch.seams[turn])
        first, first_arm, last, last_arm = ends_of(segment)
        # Lines run past both its ends, so it is a whole side of each of its cells.
        back = SIDE if segment & 1 == VERTICAL else 1
        neighbour = first - back
        while not scratch.bounds[neighbour] & first_arm:
            neighbour -= back
        if color_at(tapes, work, tables, first, nh) == color_at(tapes, work, tables, neighbour, nh):
            if scratch.kept[grid_point_of(segment)] > 1:
                scratch.kept[grid_point_of(segment)] -= 1
                scratch.bounds[first] -= first_arm
                scratch.bounds[last] -= last_arm
            else:
                scratch.lines[first] += first_arm
                scratch.lines[last] += last_arm


@inline_kernel
def write_pieces(scratch: Scratch, nv: int, nh: int, pieces: Table) -> int:
    """Write each run of present segments as one piece, and answer with how many."""
    tips, count = scratch.queue, 0
    for axis in range(2):
        inner, steps = (nv, nh + 1) if axis == VERTICAL else (nh, nv + 1)
        across, along, onward = (SIDE, 1, DOWN) if axis == VERTICAL else (1, SIDE, RIGHT)
        for at in range(1, inner + 1):
            was_on, origin = False, (axis * SIDE + at) * SIDE
            for step in range(steps):
                is_on = scratch.lines[at * across + step * along] & onward != 0
                tips[count] = origin + step
                count += is_on != was_on
                was_on = is_on
            tips[count] = origin + steps
            count += was_on
    for number in range(count // 2):
        piece, start, end = pieces[number], tips[2 * number], tips[2 * number + 1]
        piece["axis"], piece["at"] = start // (SIDE * SIDE), start // SIDE % SIDE
        piece["start"], piece["end"], piece["width"] = start % SIDE, end % SIDE, scratch.widths[start // SIDE]
        start_piece(piece)
    return count // 2


@inline_kernel
def write_paints(tapes: Tapes, work: int, tables: Tables, scratch: Scratch, nv: int, nh: int, paints: Table) -> int:
    """Write a paint for each cell that is not white, and answer with how many."""
    bounds, corners, count, white_below = scratch.bounds, scratch.queue, 0, tables.colors_up_to[WHITE]
    for x in range(nv + 1):
        for corner in range(x * SIDE, x * SIDE + nh + 1):
            corners[count] = corner
            is_corner = bounds[corner] & (DOWN + RIGHT) == DOWN + RIGHT
            count += is_corner & (cell_chance(tapes, work, corner, nh) >= white_below)
    for number in range(count):
        paint, corner = paints[number], int(corners[number])
        top_right, bottom_left = corner + SIDE, corner + 1
        while not bounds[top_right] & DOWN:
            top_right += SIDE
        while not bounds[bottom_left] & RIGHT:
            bottom_left += 1
        paint["left"], paint["right"] = corner // SIDE, top_right // SIDE
        paint["top"], paint["bottom"] = corner % SIDE, bottom_left % SIDE
        paint["color"], paint["shade"] = color_at(tapes, work, tables, corner, nh), NO_SHADE
    return count
