import csv
import json
import random

import numpy as np
import pytest

import stijl
from stijl import datasets
from stijl.api import comparing
from stijl.engine.comparing import likeness
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.errors import IllegalError
from stijl.grammar.structure import structure
from stijl.grammar.words import BLUE, COLORS, RED, X
from stijl.reports import states

PLAIN = """composition {
  id plain
  canvas 500 x 600
  vertical   a at 130 width 12
  horizontal p at 420 width 16
  horizontal q at 180 width 20 from left to a
  red from a to right, top to p
}"""


@pytest.fixture(scope="module")
def works():
    return stijl.generate(n=80, seed=5, filter=False)


@pytest.fixture(scope="module")
def copies(data):
    paper, catalogue = datasets.paper(), datasets.catalogue()
    with (data / "pairs.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["state"] == "final" and row["painting_id"]]
    return [(paper[int(row["mat_index"])], catalogue[catalogue.ids.index(row["painting_id"])]) for row in rows]


def cells_of(work):
    return [Paint(*row) for row in structure(work.batch).cells[["color", "x0", "y0", "x1", "y1"]].tolist()]


def lone_lines(work):
    """The inner grid points that carry one piece and no seam, with their numbers."""
    strokes = structure(work.batch).strokes[["axis", "position"]].tolist()
    places = [piece[:2] for piece in work.pieces]
    return [
        p for p in work.pieces if places.count(p[:2]) == strokes.count(p[:2]) == 1 and 0 < p.at < work.canvas[p.axis]
    ]


def move(work, chance):
    line, share = chance.choice(lone_lines(work)), chance.choice((-1, 1)) * chance.choice((0.3, 1, 3, 8))
    name = f"{'xy'[line.axis]}{work.points[line.axis].index(line.at)}"
    return stijl.transform(work, move=f"{name}={share:+}%")[0], ("moved", line.at / work.canvas[line.axis])


def widen(work, chance):
    line = chance.choice(lone_lines(work))
    pieces = [piece._replace(width=1.2 * piece.width) if piece == line else piece for piece in work.pieces]
    return Composition.build(work.canvas, pieces, work.paints), ("widened", line.width / min(work.canvas))


def recolor(work, chance):
    cell = chance.choice(cells := cells_of(work))
    paints = [each._replace(color=RED if each.color == BLUE else BLUE) if each == cell else each for each in cells]
    return Composition.build(work.canvas, work.pieces, paints), ("recolored", COLORS[cell.color])


def add(work, chance):
    cell = max(cells_of(work), key=lambda cell: cell.right - cell.left)
    line = Piece(X, cell.left + chance.uniform(0.3, 0.7) * (cell.right - cell.left), cell.top, cell.bottom, 7.77)
    return Composition.build(work.canvas, [*work.pieces, line], work.paints), ("added", None)


def listed(a, b):
    edits = stijl.compare(a, b).edits
    return [
        (edit.kind, edit.before if edit.part == "color" or edit.before is None else pytest.approx(edit.before))
        for edit in edits
    ]


@pytest.mark.parametrize("plants", [[move], [widen], [recolor], [add], [move, recolor, add]])
def test_exactly_the_planted_edits_are_listed_at_any_scale(works, plants):
    chance, tried, wrong = random.Random(1), 0, []
    for work in works:
        edited, planted = work, []
        try:
            for plant in plants:
                edited, edit = plant(edited, chance)
                planted.append(edit)
        except (IllegalError, IndexError):
            continue
        if stijl.check(edited) and len(structure(edited.batch).cells) == len(cells_of(work)) + (add in plants):
            tried += 1
            larger = stijl.transform(edited, canvas="{:.4f}x{:.4f}".format(*(2.5 * side for side in edited.canvas)))
            if (found := listed(work, larger)) != sorted(planted):
                wrong.append((work.id, planted, found))
    assert tried > 35
    assert wrong == []


@pytest.mark.parametrize(
    ("old", "new", "forth", "back"),
    [
        ("from left to a", "", "lengthened: horizontal q, its right end from 26% to 100%", "shortened"),
        (
            "width 12",
            "width 12 from top gap 12 to bottom",
            "shortened: vertical a, its top end from 0% to 2%",
            "lengthened",
        ),
        ("at 130", "at 400", "moved: vertical a, 54% right, from 26% to 80%", "moved"),
        ("width 16", "width 10", "narrowed: horizontal p, from 3.2% to 2% of the shorter side", "widened"),
        ("horizontal q", "# ", "removed: horizontal q, at y 30%, from left to 26%", "added"),
        ("red", "blue", "recolored: red to blue, at x 26% to 100%, y 0% to 70%", "recolored"),
    ],
)
def test_each_kind_of_edit_is_put_into_words(old, new, forth, back):
    a, b = stijl.parse(PLAIN), stijl.parse(PLAIN.replace(old, new))
    assert [*map(str, stijl.compare(a, b).edits)] == [forth]
    assert [edit.kind for edit in stijl.compare(b, a).edits] == [back]


def test_measures_and_tolerance():
    a, b = stijl.parse(PLAIN), stijl.parse(PLAIN.replace("at 130", "at 135"))
    assert stijl.compare(a, b).measures["share_red"] == pytest.approx((0.74 * 0.7, 0.73 * 0.7))
    assert "lines" not in stijl.compare(a, b).measures
    assert stijl.compare(a, b, tolerance=0.02).edits == []


def test_a_mirrored_work_is_recognised_unless_that_is_forbidden():
    a = stijl.parse(PLAIN)
    b = stijl.transform(a, mirror="v")
    assert (stijl.compare(a, b).view, stijl.compare(a, b).edits) == ("mirror v", [])
    assert stijl.compare(a, b, as_is=True).edits


def test_two_digitisations_are_not_swamped_by_noise(copies):
    counts = [len(stijl.compare(*pair).edits) for pair in copies]
    assert np.median(counts) <= 1
    assert np.mean(counts) < 2


def test_a_painting_is_found_in_the_catalogue(copies):
    catalogue = datasets.catalogue()
    assert len(copies) == 45
    assert sum(stijl.nearest(work, catalogue).ids[0] == copy.id for work, copy in copies) >= 43


def drawn(work):
    """Lines and colours on a grid, for a plain twin of the distance."""
    marks, squares = np.arange(-20, 121), np.arange(100)
    lines, colors = np.zeros((2, len(marks), 100)), np.zeros((100, 100))

    def step(at, axis):
        return round(round(100 * at / work.canvas[axis], 9))

    for axis, at, start, end, *_ in work.pieces:
        along = (step(start, 1 - axis) <= squares) & (squares < step(end, 1 - axis))
        lines[axis] += np.outer(np.exp(-(((marks - step(at, axis)) / 3) ** 2) / 2), along)
    for color, left, top, right, bottom, _ in work.paints:
        colors[step(left, 0) : step(right, 0), step(top, 1) : step(bottom, 1)] = color * (color >= RED)
    return lines / np.linalg.norm(lines), colors, np.log(work.canvas[0] / work.canvas[1])


def test_distances_agree_with_a_plain_twin_across_blocks(works, monkeypatch):
    monkeypatch.setattr(comparing, "BLOCK", 16)
    lines, colors, aspect = drawn(works[0])
    plain = [
        1 - np.sum(lines * other_lines)
        + likeness.COLOR_WEIGHT * np.sum(colors != other_colors) / np.sum(colors + other_colors > 0)
        + abs(aspect - other_aspect)
        for other_lines, other_colors, other_aspect in map(drawn, works)
    ]  # fmt: skip
    ranking = stijl.nearest(works[0], works.blocks(7), 30, as_is=True)
    assert ranking.ids == works[np.argsort(plain)[:30]].ids
    assert ranking.distances == pytest.approx(sorted(plain)[:30], abs=1e-5)


def test_every_view_of_a_work_is_found_and_named(works):
    views = stijl.transform(stijl.parse(PLAIN), mirror="none,h", turn="0,90,180,270")
    ranking = stijl.nearest(stijl.parse(PLAIN), [works, views], 9)
    assert ranking.ids[:8] == views.ids
    assert ranking.distances[7] == 0 < ranking.distances[8]
    assert ranking.views[:8] == [work.info.change.replace("none", "").replace("h, turn 180", "v") for work in views]


def test_the_report_lists_what_changed_in_each_earlier_state(data):
    numbers = json.loads(json.dumps(states.compute(None)))
    assert len(numbers["pairs"]) == 11
    assert all(pair["edits"] for pair in numbers["pairs"])
    (no_12,) = (pair for pair in numbers["pairs"] if pair["b"]["title"] == "No. 12")
    assert ("yellow", "blue") in [(edit["before"], edit["after"]) for edit in no_12["edits"]]


def test_the_command_compares_and_ranks(cli, tmp_path):
    stijl.save(stijl.transform(stijl.parse(PLAIN), move="a=0,+5%,+9%"), tmp_path / "set.stijl")
    both = "compare", "set.stijl", "set.stijl", "--select", "plain-same"
    result = cli(*both, "--select-b", "plain-a-plus-5pc", "--json", "-o", "edits.svg")
    assert [(edit["kind"], edit["name"]) for edit in json.loads(result.stdout)["edits"]] == [("moved", "a")]
    assert "Moved: vertical a, 5% right" in (tmp_path / "edits.svg").read_text()
    ranked = json.loads(cli(*both, "--top", 2, "--json", "-o", "near.png").stdout)
    assert [row["id"] for row in ranked] == ["plain-same", "plain-a-plus-5pc"]
    assert (tmp_path / "near.png").read_bytes().startswith(b"\x89PNG")
    assert "--select" in cli(*both[:3]).stderr
    assert cli(*both, "-o", "set.stijl").returncode == 2
