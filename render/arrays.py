"""Works as square arrays of pixels, with label masks on request."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.cutting import carry_outward, middle_step
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Geometry, Table, owners, work_at
from stijl.grammar.grid import Grid, grid_for, lay_out
from stijl.grammar.ink import INSET, LINE, Ink
from stijl.grammar.kernel import in_threads, kernel, runner
from stijl.grammar.orders import NO_STROKE, STROKE, StrokeMap, find_orders, find_strokes, stroke_map_for
from stijl.render.drawing import Drawing, require_canvases
from stijl.render.palettes import shades_of
from stijl.render.raster import OUTSIDE, Bands, Pixels, bands, fitted, hidden_pixels, moved, per_box, pixel_ink, rgb

DEFAULT_SIDE = 64
PADDING_SHADE, PADDING_CLASS = OUTSIDE, LINE + 1
MAX_BYTES = 16 * 2**30
BLOCK_PIXELS = 2**21  # drawn at a time, so that what is on the way stays in the processor's cache


class Arrays(NamedTuple):
    images: Pixels  # [work, y, x, channel]
    colors: Pixels | None  # [work, y, x]: the number of the colour, or LINE on a black line, or PADDING_CLASS
    orders: Pixels | None  # [work, y, x]: the order of the line, the lowest where they cross, and 0 off the lines


def to_arrays(batch: Batch, drawing: Drawing, jobs: int | None = 1) -> Arrays:
    drawing.require_fitting("arrays")
    require_canvases(batch)
    side = drawing.size or DEFAULT_SIDE
    shape = (len(batch), side, side)
    if (needed := len(batch) * side**2 * (5 if drawing.masks else 3)) > MAX_BYTES:
        message = f"these arrays would take {needed / 2**30:,.0f} GiB; the limit is {MAX_BYTES // 2**30} GiB at a time"
        raise LimitError(message, "lower the size, or draw one batch at a time")
    colors, orders = np.empty((2, *shape), np.uint8) if drawing.masks else (None, None)
    out, step = Arrays(np.empty((*shape, 3), np.uint8), colors, orders), max(BLOCK_PIXELS // side**2, 64)

    def draw_block(start: int) -> None:
        block = slice(start, start + step)
        _draw(batch[block], drawing, Arrays._make(None if array is None else array[block] for array in out))

    list(in_threads(draw_block, range(0, len(batch), step), jobs if len(batch) > step else 1))
    return out


def _draw(batch: Batch, drawing: Drawing, out: Arrays) -> None:
    side, effort = out.images.shape[1], batch.effort
    sizes = np.full((len(batch), 2), float(side)) if drawing.stretch else fitted(batch.geometry.canvas, side)
    drawn = moved(pixel_ink(batch, sizes), (side - sizes) // 2)
    shades = bands(drawn, shades_of(batch, drawn, drawing.palette), (side, side), PADDING_SHADE, effort)
    _spread(Bands(rgb(shades.rows), shades.row_at), out.images)
    if out.colors is not None and out.orders is not None:
        _spread(bands(drawn, drawn.colors.view(np.uint8), (side, side), PADDING_CLASS, effort), out.colors)
        orders = _box_orders(batch, drawn)
        layers = np.where(drawn.pieces <= INSET, 256, (-orders).astype(np.int64))  # unsigned, so 0 stays first
        lowest_last = np.argsort(owners(drawn.offsets) * 257 + layers, kind="stable")
        restacked = drawn._replace(boxes=drawn.boxes[lowest_last])
        _spread(bands(restacked, orders[lowest_last], (side, side), 0, effort), out.orders)
    for i in np.flatnonzero(batch.geometry.lozenge):
        hidden = hidden_pixels(sizes[i], *(np.arange(side) - corner for corner in (side - sizes[i]) // 2))
        for array, padding in zip(out, (rgb(np.array(PADDING_SHADE)), PADDING_CLASS, 0), strict=True):
            if array is not None:
                array[i][hidden] = padding


def _spread(painted: Bands, out: Pixels) -> None:
    painted.rows.take(painted.row_at, axis=0, out=out, mode="clip")  # the default mode writes to a buffer first


def _box_orders(batch: Batch, drawn: Ink) -> Pixels:
    geometry, grid = batch.geometry, grid_for(batch.geometry)
    piece_orders, strokes = np.zeros(len(geometry.pieces), np.uint8), np.empty(grid.segments.size, STROKE)
    runner(order_pieces, batch.effort)(geometry, grid, strokes, stroke_map_for(grid), piece_orders)
    orders, lines = np.zeros(len(drawn.pieces), np.uint8), drawn.pieces >= 0
    orders[lines] = piece_orders[(per_box(drawn, geometry.piece_offsets[:-1]) + drawn.pieces)[lines]]
    return orders


@kernel
def order_pieces(geometry: Geometry, grid: Grid, strokes: Table, stroke_map: StrokeMap, out: Pixels) -> None:
    for i in range(len(geometry.canvas)):
        work = work_at(geometry, i)
        lay_out(work, grid)
        if work.lozenge:
            carry_outward(work, grid)
        find_orders(work, strokes[: find_strokes(work, grid, strokes, stroke_map)], stroke_map)
        for number, piece in enumerate(work.pieces):
            if piece["start"] < piece["end"]:
                inmost = min(max(middle_step(work, 1 - piece["axis"]), piece["start"]), piece["end"] - 1)
                stroke = stroke_map.stroke_at[piece["axis"], piece["at"], inmost]
                out[geometry.piece_offsets[i] + number] = (
                    1 if stroke == NO_STROKE else min(strokes[stroke]["order"], 255)
                )
