"""All that follows from a batch's geometry: each work's strokes, cells and areas, with their orders."""

from typing import NamedTuple

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.cells import RECTANGLE, CellMap, cell_map_for, find_areas, find_cells, order_rectangles
from stijl.grammar.cutting import carry_outward, cut_strokes, keep_shown
from stijl.grammar.geometry import Geometry, Ints, Table, Work, flat, join_lists, trimmed, work_at
from stijl.grammar.grid import Grid, grid_for, lay_out
from stijl.grammar.kernel import kernel, runner
from stijl.grammar.orders import STROKE, StrokeMap, find_orders, find_strokes, stroke_map_for

BLOCK = 4096  # works; room is set aside for the worst case, so only for so many at a time


class Structure(NamedTuple):
    """Tables of `STROKE` and `RECTANGLE` rows. Work i has `cells[cell_offsets[i]:cell_offsets[i + 1]]`, and so on.

    A lozenge has only those that show. They run on to the edges of its rectangle wherever they leave it.
    """

    strokes: Table
    stroke_offsets: Ints
    cells: Table
    cell_offsets: Ints
    areas: Table
    area_offsets: Ints


class Scratch(NamedTuple):
    grid: Grid
    stroke_map: StrokeMap
    cell_map: CellMap


def scratch_for(geometry: Geometry) -> Scratch:
    grid = grid_for(geometry)
    return Scratch(grid, stroke_map_for(grid), cell_map_for(grid))


def structure(batch: Batch, orders: bool = True) -> Structure:
    """Without `orders`, which take a third of the time, every order is 0."""
    derive_block, blocks = runner(derive_works, batch.effort), []
    for start in range(0, max(len(batch), 1), BLOCK):
        geometry = trimmed(batch.geometry, start, min(start + BLOCK, len(batch)))
        squares = int(np.diff(geometry.x_offsets) @ np.diff(geometry.y_offsets))
        tables = np.empty(2 * squares, STROKE), np.empty(squares, RECTANGLE), np.empty(squares, RECTANGLE)
        lists = [(rows, np.zeros(len(geometry.canvas) + 1, np.int64)) for rows in tables]
        derive_block(geometry, scratch_for(geometry), orders, Structure(*flat(lists)))
        blocks.append([(rows[: offsets[-1]], offsets) for rows, offsets in lists])
    whole = blocks[0] if len(blocks) == 1 else [join_lists(parts) for parts in zip(*blocks, strict=True)]
    return Structure(*flat(whole))


@kernel
def derive_works(geometry: Geometry, scratch: Scratch, orders: bool, out: Structure) -> None:
    for i in range(len(geometry.canvas)):
        stroke, cell, area = out.stroke_offsets[i], out.cell_offsets[i], out.area_offsets[i]
        strokes, cells, areas = derive(
            work_at(geometry, i), scratch, out.strokes[stroke:], out.cells[cell:], out.areas[area:], orders
        )
        out.stroke_offsets[i + 1] = stroke + len(strokes)
        out.cell_offsets[i + 1] = cell + len(cells)
        out.area_offsets[i + 1] = area + len(areas)


@kernel
def derive(
    work: Work, scratch: Scratch, strokes: Table, cells: Table, areas: Table, orders: bool
) -> tuple[Table, Table, Table]:
    """Write one work's strokes, cells and areas into the room given, and answer with the rows that were used."""
    grid, stroke_map, cell_map = scratch
    lay_out(work, grid)
    if work.lozenge:
        carry_outward(work, grid)
    strokes = strokes[: find_strokes(work, grid, strokes, stroke_map)]
    cells = cells[: find_cells(work, grid, cells, cell_map)]
    areas = areas[: find_areas(work, grid, cells, areas, cell_map)]
    if orders:
        find_orders(work, strokes, stroke_map)
    if work.lozenge:
        cut_strokes(work, grid, strokes, stroke_map)
        cell_count, area_count = keep_shown(work, cells, areas)
        cells, areas = cells[:cell_count], areas[:area_count]
    if orders:
        order_rectangles(cells, strokes, stroke_map)
        order_rectangles(areas, strokes, stroke_map)
    return strokes, cells, areas
