"""Boxes of ink on whole pixels. Most rows of a picture repeat the one above, so only the others are painted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.batch import Batch
from stijl.grammar.fields import PIECES
from stijl.grammar.geometry import Bools, Floats, Geometry, Ints, Table, owners, point_numbers
from stijl.grammar.ink import BOTTOM, LEFT, RIGHT, TOP, Ink, ink
from stijl.grammar.kernel import kernel, runner
from stijl.grammar.lozenges import growth
from stijl.grammar.words import X, Y

Pixels = NDArray[np.uint8]
OUTSIDE = 0x808080  # the shade of what lies off the canvas
SUBPIXELS = 256  # positions are multiples of this fraction, so that adding half a width is exact


class Bands(NamedTuple):
    """Pictures of one size. Row y of picture i is `rows[row_at[i, y]]`."""

    rows: Table
    row_at: Ints


def fitted(canvas: Floats, longer: float | Floats) -> Floats:
    """Each canvas in whole pixels, with so many on its longer side."""
    sizes: Floats = np.maximum(np.rint(canvas * (longer / np.maximum(canvas[:, X], canvas[:, Y]))[:, None]), 1)
    return sizes


def pixel_ink(batch: Batch, sizes: Floats) -> Ink:
    """A batch's ink on canvases of these sizes in pixels. The boxes' sides are whole numbers."""
    drawn = ink(_scaled(batch.geometry, sizes), batch.effort)
    np.floor(np.add(drawn.boxes, 0.5, out=drawn.boxes), out=drawn.boxes)
    return drawn


def _scaled(geometry: Geometry, sizes: Floats) -> Geometry:
    """Widths are rounded apart from positions, so that equal lines stay equal and none is under a pixel."""
    scales = sizes / geometry.canvas
    xs, ys = (
        np.rint(points * np.repeat(scales[:, axis] * SUBPIXELS, np.diff(offsets))) / SUBPIXELS
        for axis, points, offsets in ((X, geometry.xs, geometry.x_offsets), (Y, geometry.ys, geometry.y_offsets))
    )
    pieces, counts = geometry.pieces.view(np.uint8).copy().view(geometry.pieces.dtype), np.diff(geometry.piece_offsets)
    pieces["width"] = np.maximum(np.rint(pieces["width"] * np.repeat(np.sqrt(scales[:, X] * scales[:, Y]), counts)), 1)
    along = scales.take(np.repeat(np.arange(0, scales.size, 2), counts) + (1 - pieces["axis"]))
    pieces["start_gap"] *= along
    pieces["end_gap"] *= along
    scaled = geometry._replace(canvas=sizes, xs=xs, ys=ys, pieces=pieces)
    return _with_faces_kept(geometry, scaled) if len(geometry.insets) else scaled


def _with_faces_kept(geometry: Geometry, scaled: Geometry) -> Geometry:
    """A grid point on a line's face moves with that face, or an inset beside the line would leave a hairline."""
    lines, rows = point_numbers(geometry, PIECES)["at"], owners(geometry.piece_offsets)
    lists = np.append(owners(geometry.x_offsets), len(geometry.canvas) + owners(geometry.y_offsets))
    sides = geometry.canvas.T.ravel()
    keys = 4 * lists + np.append(geometry.xs, geometry.ys) / sides[lists]  # rising through all the works
    points, has_insets = np.append(scaled.xs, scaled.ys), np.diff(geometry.inset_offsets)[rows] > 0
    middles = points[lines]
    for way in (-0.5, 0.5):
        faces = keys[lines] + way * geometry.pieces["width"] / sides[lists[lines]]
        nearest = keys.searchsorted(faces - 1e-7).clip(max=len(keys) - 1)
        moves = has_insets & (np.abs(keys[nearest] - faces) < 1e-7) & (np.abs(faces - 4 * lists[lines] - 0.5) < 0.499)
        points[nearest[moves]] = (middles + way * scaled.pieces["width"])[moves]
    return scaled._replace(xs=points[: len(scaled.xs)], ys=points[len(scaled.xs) :])


def per_box(drawn: Ink, per_work: Table) -> Table:
    return np.repeat(per_work, np.diff(drawn.offsets), axis=0)


def with_bleed(drawn: Ink, canvas: Floats, bleeds: Floats) -> Ink:
    """Run whatever touches an edge on past it. The origin stays at the canvas's corner."""
    if not bleeds.any():
        return drawn
    far, bleed = per_box(drawn, canvas), per_box(drawn, bleeds)[:, None]
    near_corners, far_corners = drawn.boxes[:, :RIGHT], drawn.boxes[:, RIGHT:]
    sized = near_corners < far_corners
    near_corners = near_corners - bleed * (sized & (near_corners <= 0))
    return drawn._replace(boxes=np.hstack([near_corners, far_corners + bleed * (sized & (far_corners >= far))]))


def moved(drawn: Ink, corners: Floats) -> Ink:
    return drawn._replace(boxes=drawn.boxes + per_box(drawn, np.hstack([corners, corners])))


def hidden_pixels(size: Floats, columns: Table, rows: Table, bleed: float = 0.0) -> Bools:
    """[row, column]: whether a pixel's middle lies outside a lozenge of this size. They count from its top left."""
    width, height = size.tolist()
    across, down = np.abs(2 * columns + 1 - width) * height, np.abs(2 * rows + 1 - height) * width
    return np.asarray(across > width * height * growth((width, height), bleed) - down[:, None])


def bands(drawn: Ink, values: Table, size: tuple[int, int], outside: int, effort: float) -> Bands:
    """Paint each box with its value, on a picture of this width and height for each work."""
    (width, height), works = size, len(drawn.offsets) - 1
    room = int(np.minimum(2 * np.diff(drawn.offsets) + 1, height).sum())
    out = Bands(np.empty((room, width), values.dtype), np.zeros((works, height), np.int64))
    used = runner(paint_bands, effort)(drawn.boxes.astype(np.int64), drawn.offsets, values, outside, out)
    return Bands(out.rows[:used], out.row_at)


@kernel
def paint_bands(boxes: Ints, offsets: Ints, values: Table, outside: int, out: Bands) -> int:
    rows, height, count = out.rows, out.row_at.shape[1], 0
    for i in range(len(offsets) - 1):
        row_at, first = out.row_at[i], count
        row_at[0] = 1  # at first, a mark on each row where a band begins
        for box in range(offsets[i], offsets[i + 1]):
            for y in (boxes[box, TOP], boxes[box, BOTTOM]):
                if y < height:
                    row_at[y] = 1
        for y in range(height):
            count += row_at[y]
            row_at[y] = count - 1
        rows[first:count] = outside
        for box in range(offsets[i], offsets[i + 1]):
            if boxes[box, TOP] < boxes[box, BOTTOM]:
                for row in range(row_at[boxes[box, TOP]], row_at[boxes[box, BOTTOM] - 1] + 1):
                    rows[row, boxes[box, LEFT] : boxes[box, RIGHT]] = values[box]
    return count


def rgb(shades: Table) -> Pixels:
    """0xRRGGBB as a last axis of red, green and blue."""
    octets = shades.astype("<i4", copy=False)[..., None].view(np.uint8)
    channels = np.empty((*shades.shape, 3), np.uint8)
    for channel in range(3):
        channels[..., channel] = octets[..., 2 - channel]
    return channels
