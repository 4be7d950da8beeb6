"""`grid`, `symmetric`, `clear` and `clear framed` in open sketches, checked from each work's own pieces and paints."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stijl
from stijl.engine.ordered.sketched.adapting import adapted
from stijl.engine.sampler import ANY_COUNTS, Narrowing
from stijl.engine.style import load_style, shipped_styles
from stijl.grammar.kernel import forced
from stijl.grammar.legality import is_legal
from stijl.grammar.words import FILL_AFTER, FILL_BEFORE, RED, WHITE, X, Y

from support.ordered import attempts, measure, sampler_for, works

EXAMPLES = Path(__file__).parents[3] / "examples"
MIRRORS = {"h": [X], "v": [Y], "both": [X, Y]}
SWAPPED = {FILL_BEFORE: FILL_AFTER, FILL_AFTER: FILL_BEFORE}
SLACK = 1e-6


def sketch_of(body):
    return stijl.parse("sketch {\n" + body.replace(";", "\n") + "\n}")


def drawn(body, least=0.3, count=300, style="mondrian"):
    batch = works(sampler_for(body, style), count)
    assert len(batch) >= least * count
    assert is_legal(batch).all()
    return batch


def canvas_of(work):
    return work.batch.geometry.canvas[0].tolist()


def looks(work, mirror=None):
    """All that shows of a work, or of its image."""
    side = canvas_of(work)[mirror or 0]
    pieces, paints = set(), set()
    for axis, at, start, end, width, *ends in work.pieces:
        head, tail = ends[0:4:2], ends[1:4:2]
        if axis == mirror:
            at, head, tail = side - at, *([gap, SWAPPED.get(fill, fill)] for gap, fill in (head, tail))
        elif mirror is not None:
            start, end, head, tail = side - end, side - start, tail, head
        pieces.add(tuple(round(value, 6) for value in (axis, at, start, end, width, *head, *tail)))
    for color, *sides, shade in work.paints:
        if mirror is not None:
            sides[mirror], sides[mirror + 2] = side - sides[mirror + 2], side - sides[mirror]
        paints.add((color, shade, *(round(value, 6) for value in sides)))
    return pieces, paints


def is_symmetric(work, word):
    return all(looks(work) == looks(work, mirror) for mirror in MIRRORS[word])


def is_on_grid(work, modules, others=()):
    places = [(piece.axis, piece.at) for piece in work.pieces]
    places += [(side % 2, at) for paint in work.paints for side, at in enumerate(paint[1:5])]
    return all(at % modules[axis] == 0 or at in (canvas_of(work)[axis], *others) for axis, at in places)


def is_clear(work, box):
    """Whether no ink overlaps the box, but for lines on its sides."""
    for piece in work.pieces:
        (low, high), (first, last) = box[piece.axis :: 2], box[1 - piece.axis :: 2]
        half = piece.width / (1 if piece.at in (0, canvas_of(work)[piece.axis]) else 2)
        across = min(piece.at + half, high) - max(piece.at - half, low)
        along = min(piece.end - piece.end_gap, last) - max(piece.start + piece.start_gap, first)
        if min(across, along) > SLACK and piece.at not in (low, high):
            return False
    return True


def is_white(work, box):
    boxes = [paint[1:5] for paint in work.paints if paint.color != WHITE]
    return not any(all(max(one[n], box[n]) < min(one[n + 2], box[n + 2]) for n in (X, Y)) for one in boxes)


def is_inked(work, axis, at, start, end):
    spans = [(p.start + p.start_gap, p.end - p.end_gap) for p in work.pieces if (p.axis, p.at) == (axis, at)]
    return sum(max(min(high, end) - max(low, start), 0) for low, high in spans) >= end - start - SLACK


def is_framed(work, box):
    sides = [(side % 2, at) for side, at in enumerate(box) if 0 < at < canvas_of(work)[side % 2]]
    return is_clear(work, box) and all(is_inked(work, axis, at, *box[1 - axis :: 2]) for axis, at in sides)


def primaries(work):
    return [paint for paint in work.paints if RED <= paint.color <= RED + 2]


def test_the_checks_can_fail():
    free, box = drawn("canvas 600 x 600"), (200, 200, 400, 400)
    for check in (is_clear, is_framed, is_white):
        assert np.mean([check(work, box) for work in free]) < 0.9
    assert not any(is_symmetric(work, "h") or is_on_grid(work, (50, 50)) for work in free)


@pytest.mark.parametrize(
    ("canvas", "modules", "least"),
    [
        ("600 x 600", (10, 10), 0.5),
        ("1200 x 1500", (50, 100), 0.5),
        ("630 x 610", (100, 100), 0.3),
        ("600 x 600", (200, 200), 0.1),
        ("600 x 600", (300, 300), 0.01),
    ],
)
def test_every_line_and_seam_is_on_the_grid(canvas, modules, least):
    batch = drawn(f"canvas {canvas}; grid {modules[X]} x {modules[Y]}", least, 1000)
    assert all(is_on_grid(work, modules) for work in batch)


def test_open_points_are_on_the_grid_and_fixed_ones_stay():
    batch = drawn("canvas 600 x 600; grid 50; vertical at 222; horizontal p at ?")
    assert all(is_on_grid(work, (50, 50), [222]) and is_inked(work, X, 222, 0, 600) for work in batch)
    assert len(set(batch.positions_of("p"))) > 5


@pytest.mark.parametrize("word", MIRRORS)
@pytest.mark.parametrize("canvas", ["", "canvas 700 x 555.5"])
def test_symmetric_works_have_about_as_many_lines_as_free_ones(word, canvas):
    batch = drawn(f"{canvas}; symmetric {word}", 0.5, 1000)
    assert all(is_symmetric(work, word) for work in batch[:300])
    assert (
        0.75 < measure(batch, "count(lines)").mean() / measure(drawn(canvas, count=1000), "count(lines)").mean() < 1.5
    )
    assert 0.02 < np.mean(measure(batch, "count(horizontal)" if word == "v" else "count(vertical)") % 2) < 0.6
    assert batch.geometry.pieces["start_gap"].any()


@pytest.mark.parametrize("style", [name for name in shipped_styles() if stijl.load_style(name).judge])
def test_every_style_keeps_them_all_together(style):
    body = "canvas 3000 x 1000; symmetric h; grid 20; white clear framed from 1300 to 1700, 300 to bottom"
    for work in drawn(body, 0.1, style=style):
        assert is_symmetric(work, "h") and is_on_grid(work, (20, 20)) and is_framed(work, (1300, 300, 1700, 1000))


@pytest.mark.parametrize("canvas", ["", "canvas 650 x 600"])
def test_a_symmetric_work_keeps_to_its_grid(canvas):
    assert all(is_symmetric(w, "both") and is_on_grid(w, (50, 50)) for w in drawn(f"{canvas}; symmetric both; grid 50"))


@pytest.mark.parametrize(
    "pins",
    [
        "vertical at 450 width 9",
        "vertical a at 100..200; vertical at right - a",
        "vertical at center",
        "vertical at center from top to 200",
        "vertical at 100 from top gap 20 to bottom",
        "horizontal at 200 from 100 to 400",
        "horizontal at 200 from left to 100; horizontal at 200 from 500 to right",
        "horizontal at 200 from 100 to ?",
        "horizontal at 200 from ? to 400",
        "horizontal at 200 from ? to ?",
        "horizontal at 200 segments ?",
        "red #cc2314 from 500 to right, top to 100",
        "red|blue from 500 to right, top to 100; red|blue from left to 100, top to 100",
        "blue from 200 to 450, 200 to 300",
        "white clear from 200 to 450, 200 to 400",
        "clear framed from 380 to 520, 100 to 400",
        "clear framed from 100 to center, 100 to 400",
    ],
)
def test_pins_are_kept_with_their_images(pins):
    body = f"canvas 600 x 600; symmetric h; {pins}"
    batch = drawn(body, 0.2, 200)
    assert all(is_symmetric(work, "h") for work in batch)
    assert stijl.check(batch, sketch_of(body))


def test_named_points_stay_on_their_own_side():
    batch = drawn("canvas 600 x 600; symmetric both; vertical a at 350..550; horizontal p at ?")
    places = zip(batch, batch.positions_of("a"), batch.positions_of("p"), strict=True)
    assert all(a >= 350 and is_inked(work, X, a, 0, 600) and is_inked(work, Y, p, 0, 600) for work, a, p in places)
    assert 0.2 < np.mean(batch.positions_of("p") > 300) < 0.8


@pytest.mark.parametrize(
    "pins",
    [
        "vertical at 100 width 9; vertical at 500 width 20",
        "red from left to 100, top to 100; blue from 500 to right, top to 100",
        "vertical at 100; clear from 450 to 550, 200 to 300",
    ],
)
def test_pins_that_contradict_their_images_give_no_work(pins):
    assert not len(works(sampler_for(f"canvas 600 x 600; symmetric h; {pins}"), 100))


@pytest.mark.parametrize("word", ["h", "both"])
def test_narrowing_leaves_the_distribution_of_symmetric_works(word):
    sampler, lines, areas = sampler_for(f"symmetric {word}"), ANY_COUNTS.lines.copy(), ANY_COUNTS.areas.copy()
    lines[np.arange(len(lines)) != 4], areas[RED, np.arange(len(areas[RED])) != 2] = False, False
    rates = []
    for narrowing in (None, Narrowing(lines, areas)):
        batch, weights = attempts(sampler, 30_000, narrowing)
        made = batch[weights > 0]
        met = (measure(made, "count(vertical)") == 4) & (measure(made, "count(red)") == 2)
        rates.append((weights[weights > 0] @ met, met.sum()))
    (plain, _), (weighted, narrowed) = rates
    assert weighted == pytest.approx(plain, abs=4 * plain**0.5) and narrowed > 1.5 * plain > 300


@pytest.mark.parametrize("pin", ["horizontal p at 500 from ? to ?", "horizontal p at 500 segments ?", ""])
def test_no_ink_enters_a_clear_rectangle(pin):
    box = (400, 300, 600, 1000)
    batch = drawn(f"canvas 1000 x 1000; {pin}; white clear from 400 to 600, 300 to bottom", count=1000)
    assert all(is_clear(work, box) and is_white(work, box) for work in batch)


def test_a_line_with_two_fixed_ends_may_cross_a_clear_rectangle():
    batch = drawn("canvas 1000 x 1000; horizontal at 500; white clear from 400 to 600, 300 to bottom")
    assert all(is_inked(work, Y, 500, 0, 1000) and is_clear(work, (400, 600, 600, 1000)) for work in batch)


def test_a_clear_band_leaves_room_for_the_work():
    batch = drawn("canvas 600 x 900; white clear from left to right, top to 300", 0.4)
    assert all(is_clear(work, (0, 0, 600, 300)) for work in batch)


@pytest.mark.parametrize("pin", ["", "horizontal at 150 from ? to ?", "vertical at 200 from 250 to bottom width 20"])
def test_frames_are_whole_and_run_on_by_different_lengths(pin):
    batch = drawn(f"canvas 600 x 600; {pin}; clear framed from 200 to 400, 150 to 350")
    assert all(is_framed(work, (200, 150, 400, 350)) for work in batch)
    assert len({piece[2:4] for work in batch for piece in work.pieces if piece[:2] == (X, 400)}) > 1


xs, ys = st.sampled_from(["left", "a", "b", "center", "right"]), st.sampled_from(["top", "p", "q", "center", "bottom"])
x_pairs, y_pairs = (st.lists(names, min_size=2, max_size=2, unique=True) for names in (xs, ys))
pins = st.one_of(
    st.builds("vertical at {0} from {1[0]} to {1[1]}".format, xs, y_pairs),
    st.builds("horizontal at {} from ? to ?".format, ys),
    st.builds(
        "{0} from {1[0]} to {1[1]}, {2[0]} to {2[1]}".format,
        st.sampled_from(["red", "red|gray", "white clear", "clear", "clear framed"]),
        x_pairs,
        y_pairs,
    ),
)


@settings(max_examples=100)
@given(st.lists(pins, max_size=3), st.sampled_from(["", *MIRRORS]), st.sampled_from(["", "grid 40"]))
def test_whatever_is_asked_every_work_keeps_it(some, word, grid):
    points = "canvas 800 x 600; x a at ?; x b at ?; y p at ?; y q at ?"
    body = ";".join([points, grid, word and f"symmetric {word}", *some])
    batch = works(sampler_for(body), 40)
    assert not len(batch) or stijl.check(batch, sketch_of(body))


def test_interpreted_and_compiled_works_are_the_same():
    sampler = sampler_for("canvas 900 x 600; symmetric both; grid 10; clear framed from 100 to 200, 100 to 500")
    both = []
    for compiled in (False, True):
        with forced(compiled):
            both.append(works(sampler, 20))
    assert len(both[0]) and both[0] == both[1]


@pytest.mark.parametrize("body", ["", "canvas 1000 x 500; vertical at 100; grid 10; red from left to 100, top to 50"])
def test_ordinary_sketches_get_the_style_as_it_is(body):
    assert adapted(load_style().ordered, sketch_of(body)) is load_style().ordered


@pytest.mark.parametrize(("canvas", "axis"), [("1500 x 300", X), ("300 x 1500", Y)])
def test_a_long_canvas_has_lines_across_its_middle_and_few_slivers(canvas, axis):
    batch = drawn(f"canvas {canvas}")
    across = np.array([piece.at for work in batch for piece in work.pieces if piece.axis == axis])
    assert len(across) > 5 * len(batch) and np.mean(abs(across - 750) < 375) > 0.35
    assert np.median(measure(batch, f"max(cells, {('width', 'height')[axis]})")) < 750


def keeps_wall(work):
    boxes = (400, 300, 1300, 2400), (1800, 500, 2900, 1500)
    is_open = all(is_framed(work, box) and is_white(work, box) for box in boxes)
    return is_open and is_on_grid(work, (50, 50)) and len(primaries(work)) >= 3


def keeps_banner(work):
    middles = [(paint.left + paint.right) / 2 for paint in primaries(work)]
    return {piece.width for piece in work.pieces} == {10} and min(middles) < 375 and max(middles) > 1125


def keeps_poster(work, n):
    title, sides = 130.68, [84 * i for i in range(n + 1)]
    blocks = {(paint.left, paint.right) for paint in primaries(work) if (paint.top, paint.bottom) == (title, 214.68)}
    return is_framed(work, (0, 0, 420, title)) and blocks >= set(itertools.pairwise(sides))


@pytest.mark.parametrize(
    ("name", "constants", "keeps"),
    [
        ("wall", {}, keeps_wall),
        ("quilt", {}, lambda work: is_on_grid(work, (50, 50)) and {piece.width for piece in work.pieces} == {25}),
        ("panel", {}, lambda work: is_symmetric(work, "h") and len(primaries(work)) >= 2),
        ("banner", {}, keeps_banner),
        *(("posters", {"n": n}, lambda work, n=n: keeps_poster(work, n)) for n in (1, 2, 3)),
    ],
)
def test_a_thousand_works_obey_each_example(name, constants, keeps):
    path = EXAMPLES / f"{name}.stijl"
    batch = stijl.generate(path, n=1000, seed=1, set=constants)
    assert len(batch) == 1000 and all(map(keeps, batch))
    assert stijl.check(batch, stijl.parse(path.read_text(), set=constants))
