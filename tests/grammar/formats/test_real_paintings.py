"""The real paintings: they load, are legal, are written back as they were, and hide no fault."""

import random

import numpy as np
import pytest

from stijl import datasets
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.formats import box_table
from stijl.grammar.legality import is_legal
from stijl.grammar.structure import structure
from stijl.grammar.violations import violations
from stijl.grammar.words import WHITE

from support.formats import color_of, pixels, read_text, rows_by_painting, table_of, written


@pytest.fixture(scope="module")
def measured(data):
    tables = (data / name for name in (datasets.CATALOGUE, datasets.FP26))
    return {id: rows for table in tables for id, rows in rows_by_painting(table.read_text()).items()}


@pytest.fixture(scope="module")
def boxed(data):
    return Batch.join([datasets.catalogue(), datasets.fp26()])


def test_all_are_legal(boxed):
    works = Batch.join([datasets.paper(), boxed])
    assert len(set(works.ids)) == len(works) >= 57 + 112 + 1
    assert violations(works) == []


def test_the_paper_s_figure_3_and_its_names(data):
    works = datasets.paper()
    assert works[0].canvas == (511, 599)
    assert works[0].points == ([0, 35, 111, 381, 491, 511], [0, 101, 216, 551, 599])
    about = [(info.title, info.year, info.finished, info.state) for info in map(works.info, (6, 20, 42, 56))]
    assert about == [
        ("No. 11", 1940, 1942, ""),
        ("Composition A", 1921, None, ""),
        ("Place de la Concorde", 1938, 1943, ""),
        ("Picture No. II", 1936, 1943, "earlier"),
    ]


def test_the_first_45_have_the_counts_and_colours_of_the_paper_s_table_1(data):
    geometry = datasets.paper()[:45].geometry
    assert np.diff(geometry.y_offsets).mean() - 2 == pytest.approx(6.38, abs=0.005)
    shares = np.bincount(geometry.paints["color"]) / len(geometry.paints)
    assert shares == pytest.approx([0.754, 0, 0.085, 0.062, 0.065, 0.034], abs=0.0006)


def test_the_info_table_gives_year_title_and_unit(boxed):
    info = boxed.info(0)
    assert (info.id, info.title, info.year, info.unit, boxed[0].canvas) == ("b104", "No. VI", 1920, "mm", (1010, 1007))
    assert boxed.info(boxed.ids.index("b106")).meta == {"listed_size": "575 x 677"}


def test_written_back_they_keep_their_pixels_gaps_and_shades(boxed, measured):
    again = rows_by_painting(written(boxed))
    agreement = [np.mean(pixels(rows) == pixels(again[id])) for id, rows in measured.items()]
    print(f"pixels that agree: at least {min(agreement):.3%}, on average {np.mean(agreement):.3%}")
    assert min(agreement) >= 0.995
    assert np.mean(agreement) >= 0.999
    for id, rows in measured.items():
        assert cell_shades(again[id]) == cell_shades(rows), id
        assert gap_colors(again[id]) == gap_colors(rows), id


def cell_shades(rows):
    return {row[6] for row in rows if row[0] == "rect"}


def gap_colors(rows):
    return sorted(color_of(row, rows) for row in rows if row[0] == "end-gap")


def test_the_moves_are_listed(data):
    with (data / datasets.CATALOGUE).open("rb") as file:
        moves = list(box_table.moves(file, "catalogue"))
    largest = max(moves, key=lambda move: abs(move.after - move.before))
    assert (largest.id, largest.side, largest.before, largest.after) == ("b287", "top", 390, 398.5)
    assert "b104" not in {move.id for move in moves}


def shaken(rows, rng, noise):
    """Move each line, and each side of each box, by up to `noise`, and by less than a third of the box."""

    def moved(feature, left, top, right, bottom, *ink):
        spans = []
        for line, (low, high) in (("v-line", (left, right)), ("h-line", (top, bottom))):
            most = min(noise, (high - low) / 3)
            shifts = [round(rng.uniform(-most, most), 1) for _ in range(2)]
            spans.append((low + shifts[0], high + shifts[0 if feature == line else 1]))
        return [feature, spans[0][0], spans[1][0], spans[0][1], spans[1][1], *ink]

    return [moved(*row) for row in rows]


def counts(works):
    parts = structure(works)
    gaps = [sum((piece.start_gap > 0) + (piece.end_gap > 0) for piece in work.pieces) for work in works]
    return np.stack([np.diff(parts.cell_offsets), gaps], axis=1)


@pytest.mark.parametrize("noise", [1, 3])
def test_more_noise_leaves_them_legal_and_alike(boxed, measured, noise):
    rng = random.Random(noise)
    works = read_text(table_of({id: shaken(rows, rng, noise) for id, rows in measured.items()}))
    good = is_legal(works) & (counts(works) == counts(boxed)).all(axis=1)
    print(f"{noise} mm more noise: {is_legal(works).sum()} legal, {good.sum()} also with the same cells and gaps")
    assert good.mean() >= 0.98


def has_loose_end(work):
    """By positions alone: an end on no edge, no other line, and no boundary between two colours."""
    pieces, paints = work.pieces, work.paints

    def color_at(x, y):
        return next((p.color for p in paints if p.left < x < p.right and p.top < y < p.bottom), WHITE)

    def is_held(piece, end):
        x, y = point = (piece.at, end) if piece.axis == 0 else (end, piece.at)
        others = (other for other in pieces if other is not piece)
        return (
            x in (0, work.canvas[0])
            or y in (0, work.canvas[1])
            or any(o.at == point[o.axis] and o.start <= point[1 - o.axis] <= o.end for o in others)
            or len({color_at(x + dx, y + dy) for dx in (-0.01, 0.01) for dy in (-0.01, 0.01)}) > 1
        )

    return not all(is_held(piece, end) for piece in pieces for end in (piece.start, piece.end))


def without_each_line(works):
    return [
        Composition.build(
            work.canvas, pieces[:i] + pieces[i + 1 :], work.paints, work.with_info(id=f"{work.id}/{i}").info
        )
        for work in works
        for pieces in [work.pieces]
        for i in range(len(pieces))
    ]


def hanging(works):
    return {violation.id for violation in violations(works) if violation.code == "hanging-line"}


def test_every_end_that_a_missing_line_leaves_loose_is_caught(boxed, measured):
    cut = without_each_line(Batch.join([datasets.paper(), boxed]))
    loose = Batch.join(work for work in cut if has_loose_end(work))
    assert len(loose) > 200
    assert hanging(loose) == set(loose.ids)
    assert hanging(read_text(written(loose))) == set(loose.ids)

    tables = {
        f"{id}/{i}": [row for row in rows if row is not line]
        for id, rows in measured.items()
        for i, line in enumerate(row for row in rows if row[0].endswith("line"))
    }
    expected = set(loose.ids) & set(tables)
    print(f"{len(loose)} of {len(cut)} removals leave a loose end; in the table, {len(expected)} of {len(tables)}")
    assert expected - hanging(read_text(table_of({id: tables[id] for id in expected}))) == set()
