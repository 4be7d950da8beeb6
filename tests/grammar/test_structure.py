import itertools

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import stijl
from stijl.grammar.batch import Batch, Paint
from stijl.grammar.structure import BLOCK, structure
from stijl.grammar.words import RED, WHITE

from support.drawn import PINWHEEL, horizontal, square, vertical

SIDES = ["x0", "y0", "x1", "y1"]


def orders(work):
    return {(int(s["axis"]), s["position"], s["low"]): s["order"] for s in structure(work.batch).strokes}


def test_orders_climb_with_each_line_that_leans(both_ways):
    work = square(vertical(30), horizontal(60, 30), vertical(80, 60), horizontal(90, 80), horizontal(20, start_gap=2))
    assert orders(work) == {(0, 30, 0): 1, (1, 60, 30): 2, (0, 80, 60): 3, (1, 90, 80): 4, (1, 20, 0): 1}


def test_a_ring_shares_one_order_above_all_that_it_leans_on(both_ways):
    assert set(orders(square(*PINWHEEL)).values()) == {1}
    framed = square(vertical(10), *PINWHEEL[:3], horizontal(30, 10, 70), horizontal(50, 30, 70))
    assert sorted(orders(framed).values()) == [1, 2, 2, 2, 2, 3]


def test_a_line_ends_on_the_edge_even_where_another_lies_along_it():
    assert orders(square(vertical(30), horizontal(100, 30))) == {(0, 30, 0): 1, (1, 100, 30): 2}


def test_pieces_make_one_line_but_a_seam_is_no_part_of_it(both_ways):
    work = square(vertical(30, 0, 25, 2), vertical(30, 25, 100, 6), horizontal(50, 30), Paint(RED, 0, 0, 30, 50))
    strokes = structure(work.batch).strokes[["position", "low", "high", "width", "seam", "order"]].tolist()
    assert strokes == [(30, 0, 100, 5, False, 1), (50, 0, 30, 0, True, 2), (50, 30, 100, 2, False, 2)]


def test_an_l_of_one_colour_gives_its_largest_rectangle_first(both_ways):
    work = square(vertical(30), horizontal(40), Paint(RED, 0, 0, 100, 40), Paint(RED, 30, 40, 100, 100))
    areas = structure(work.batch).areas[[*SIDES, "color"]].tolist()
    assert areas == [(0, 40, 30, 100, WHITE), (30, 0, 100, 100, RED), (0, 0, 30, 40, RED)]


def test_b219_has_the_orders_worked_out_from_its_picture(data):
    # Two spanning lines; a short horizontal and a vertical that lean on them; a last one that leans on that vertical.
    [work] = [work for work in stijl.datasets.catalogue() if work.id == "b219"]
    derived = structure(work.batch)
    assert derived.strokes[["axis", "order"]].tolist() == [(0, 1), (0, 2), (1, 2), (1, 1), (1, 3)]
    assert sorted(derived.areas[derived.areas["color"] != WHITE][["color", "order"]].tolist()) == [
        (2, 1),
        (3, 3),
        (4, 1),
    ]


def plain_orders(strokes, canvas):
    def leans(a, b, end):
        inner = 0 < end < canvas[1 - a["axis"]]
        return inner and b["axis"] != a["axis"] and b["position"] == end and b["low"] <= a["position"] <= b["high"]

    def carries_on(a, b, end):
        return b is not a and (b["axis"], b["position"]) == (a["axis"], a["position"]) and end in (b["low"], b["high"])

    strokes = list(strokes)
    graph = np.zeros((len(strokes), len(strokes)), bool)
    for i, a in enumerate(strokes):
        for end in (a["low"], a["high"]):
            across = [leans(a, b, end) for b in strokes]
            graph[i] |= across if any(across) else [carries_on(a, b, end) for b in strokes]
    ring = connected_components(graph, connection="strong")[1]

    def order(member):
        outside = graph[ring == member].any(axis=0) & (ring != member)
        return 1 + max(map(order, set(ring[outside])), default=0)

    return [order(member) for member in ring]


def plain_areas(cells):
    def size(sides):
        return (sides[2] - sides[0]) * (sides[3] - sides[1])

    def within(sides, color):
        return [c for c in free if c[4] == color and c[:2] >= sides[:2] and c[1] >= sides[1] and ends_in(c, sides)]

    def ends_in(cell, sides):
        return cell[2] <= sides[2] and cell[3] <= sides[3]

    free = [cell for cell in cells[[*SIDES, "color"]].tolist() if cell[4] != WHITE]
    while free:
        spans = [(*a[:2], *b[2:]) for a, b in itertools.product(free, free) if a[0] < b[2] and a[1] < b[3]]
        full = [s for s in spans if sum(map(size, within(s, s[4]))) == pytest.approx(size(s), rel=1e-12)]
        yield (largest := max(full, key=size))
        free = [cell for cell in free if cell not in within(largest, largest[4])]


def test_against_plain_twins(both_ways):
    for work in stijl.generate(n=60, style="paper", seed=8):
        derived = structure(work.batch)
        assert derived.strokes["order"].tolist() == plain_orders(derived.strokes, work.canvas)
        colored = derived.areas[derived.areas["color"] != WHITE]
        assert sorted(colored[[*SIDES, "color"]].tolist()) == sorted(plain_areas(derived.cells))
        for parts in (derived.cells, derived.areas):
            covered = (parts["x1"] - parts["x0"]) @ (parts["y1"] - parts["y0"])
            assert covered == pytest.approx(np.prod(work.canvas))


def test_blocks_join_up():
    works = stijl.generate(n=BLOCK + 5, style="paper", seed=8)
    whole, tail = structure(works), structure(works[-7:])
    assert whole.cells[whole.cell_offsets[-8] :].tolist() == tail.cells.tolist()
    assert len(structure(Batch.join([])).strokes) == 0
