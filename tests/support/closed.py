"""Closed sketches, and their completions found by brute force."""

import itertools

import stijl
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.legality import is_legal
from stijl.grammar.structure import structure


def closed(*statements, canvas="300 x 300"):
    return stijl.parse("\n".join(["sketch {", f"canvas {canvas}", "only", *statements, "}"]))


def grid(vertical, horizontal, *statements):
    lines = [f"vertical at {100 * i} segments ?" for i in range(1, vertical + 1)]
    lines += [f"horizontal at {100 * i} segments ?" for i in range(1, horizontal + 1)]
    return closed(*lines, *statements, canvas=f"{100 * vertical + 100} x {100 * horizontal + 100}")


def pictures(works):
    """What each work looks like, on a canvas whose positions are multiples of 25."""
    derived = structure(works)
    cells = derived.cells[["x0", "y0", "x1", "y1", "color"]].tolist()
    return [
        (
            frozenset((p.axis, p.at, at, p.width) for p in work.pieces for at in range(int(p.start), int(p.end), 25)),
            frozenset(cells[start:end]),
        )
        for work, (start, end) in zip(works, itertools.pairwise(derived.cell_offsets), strict=True)
    ]


def legal_pictures(choices):
    """`choices` has, for each pin, the lists of parts that it can be."""
    works = []
    for chosen in itertools.product(*choices):
        parts = [part for option in chosen for part in option]
        by_kind = ([part for part in parts if isinstance(part, kind)] for kind in (Piece, Paint))
        works.append(Composition.build((300.0, 300.0), *by_kind))
    batch = stijl.Batch.join(works)
    return set(pictures(batch[is_legal(batch)]))


def runs(axis, at, points):
    return [[Piece(axis, at, start, end, 6.0)] for start, end in itertools.combinations(points, 2)]


def segments(axis, at, points):
    units = [Piece(axis, at, start, end, 6.0) for start, end in itertools.pairwise(points)]
    return [list(some) for size in range(len(units)) for some in itertools.combinations(units, size + 1)]
