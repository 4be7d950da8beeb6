import numpy as np
import pytest
from scipy import stats

import stijl
from stijl.engine.paper.fitting import count_fates
from stijl.engine.paper.sampler import PaperSampler
from stijl.engine.paper.tables import MIDDLES, gamma_quantiles
from stijl.engine.tape import fresh_tapes, written_out
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import owners
from stijl.grammar.kernel import forced
from stijl.grammar.legality import is_legal
from stijl.grammar.sketch import Sketch
from stijl.grammar.structure import structure
from stijl.grammar.words import COLORS

from support.paper import SHIPPED, fates, faux

UNLIKELY = 1e-3


@pytest.fixture(scope="module")
def works():
    return faux(100_000)


def counts_of(batch):
    return np.diff(batch.geometry.x_offsets) - 2, np.diff(batch.geometry.y_offsets) - 2


def same_arrays(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def test_none_of_100_000_is_illegal(works):
    assert len(works) == 100_000
    assert is_legal(works).all()


@pytest.mark.parametrize(
    "changes",
    [
        {"segments": fates(0.01, 5, 5)},
        {"segments": fates(0.01, 0, 5), "horizontal_rate": 0.5},
        {"spacing": {"vertical": 0.001, "horizontal": 0.05}, "horizontal_rate": 22, "difference_rate": 8},
        {"median_widths": {"vertical": 0.9, "horizontal": 1e-6}, "aspect_quantiles": [0.01, 100]},
        {"colors": dict.fromkeys(COLORS, 1), "segments": fates(1, 1, 3)},
    ],
)
def test_any_parameters_give_legal_works(changes):
    batch = faux(2000, **changes)
    assert len(batch) == 2000
    assert is_legal(batch).all()
    assert (count_fates(batch)[:, 0] > 0).all()


def test_no_grid_point_goes_unused(works):
    sample = works[:5000]
    found = structure(sample)
    used = np.unique([owners(found.stroke_offsets), found.strokes["axis"], found.strokes["at"]], axis=1)
    assert np.array_equal(np.bincount(used[0]), np.add(*counts_of(sample)))


def test_counts_follow_the_poisson_laws_given_a_vertical_line(works):
    random = np.random.default_rng(0)
    nh = random.poisson(SHIPPED["horizontal_rate"], 200_000)
    nv = nh - 2 + random.choice([-1, 1], len(nh)) * random.poisson(SHIPPED["difference_rate"], len(nh))
    ours, plain = (np.bincount(v * 40 + h, minlength=1600) for v, h in (counts_of(works), (nv[nv > 0], nh[nv > 0])))
    common = ours + plain >= 20
    assert ours[common].sum() > 99_000
    assert stats.chi2_contingency([ours[common], plain[common]]).pvalue > UNLIKELY


@pytest.mark.parametrize(("axis", "direction"), [(0, "vertical"), (1, "horizontal")])
@pytest.mark.parametrize("count", [2, 6])
def test_spacings_follow_the_dirichlet(works, axis, direction, count):
    chosen = works[counts_of(works)[axis] == count][:5000].geometry
    points = (chosen.xs, chosen.ys)[axis].reshape(-1, count + 2) / chosen.canvas[:, [axis]]
    alpha = SHIPPED["spacing"][direction]
    for at in range(1, count + 1):
        assert stats.kstest(points[:, at], stats.beta(at * alpha, (count + 1 - at) * alpha).cdf).pvalue > UNLIKELY


def test_aspects_follow_the_stored_density(works):
    quantiles = SHIPPED["aspect_quantiles"]
    aspects = np.divide(*works[:10_000].geometry.canvas.T)
    assert stats.kstest(aspects, lambda x: np.interp(x, quantiles, np.linspace(0, 1, len(quantiles)))).pvalue > UNLIKELY


def test_colors_follow_the_multinomial_where_no_seam_conditions_them():
    colors = np.bincount(structure(faux(10_000, segments=fates(9.6, 4.4, 0))).cells["color"], minlength=6)
    odds = np.array([SHIPPED["colors"][name] for name in COLORS])
    assert not colors[odds == 0].any()
    assert stats.chisquare(colors[odds > 0], odds[odds > 0] / odds.sum() * colors.sum()).pvalue > UNLIKELY


def plain_work(nv, nh, alphas, random):
    """The procedure on sets, a segment at a time: its segments of each fate, its white cells and its other cells."""
    sizes = nv, nh
    segments = [(a, at, step) for a in (0, 1) for at in range(1, sizes[a] + 1) for step in range(sizes[1 - a] + 1)]
    lines, seams, odds = set(segments), set(), random.dirichlet(alphas)

    def is_crossed_at_both_ends(axis, at, step):
        inner_ends = [end for end in (step, step + 1) if 1 <= end <= sizes[1 - axis]]
        return all({(1 - axis, end, at - 1), (1 - axis, end, at)} <= lines for end in inner_ends)

    def is_alone(segment):
        return not any(other != segment and other[:2] == segment[:2] for other in lines | seams)

    for number, fate in zip(random.permutation(len(segments)), random.choice(3, len(segments), p=odds), strict=True):
        segment = segments[number]
        leaves_a_vertical = fate and any(other[0] == 0 and other != segment for other in lines)
        if leaves_a_vertical and is_crossed_at_both_ends(*segment) and (fate == 2 or not is_alone(segment)):
            lines.remove(segment)
            seams |= {segment} if fate == 2 else set()

    def corner_of(x, y):
        while x > 0 and (0, x, y) not in lines | seams:
            x -= 1
        while y > 0 and (1, y, x) not in lines | seams:
            y -= 1
        return x, y

    shares = np.array([SHIPPED["colors"][name] for name in COLORS])
    colors = random.choice(6, (nv + 1, nh + 1), p=shares / shares.sum())
    for axis, at, step in sorted(seams):
        sides = [(at - 1, step), (at, step)] if axis == 0 else [(step, at - 1), (step, at)]
        if colors[corner_of(*sides[0])] == colors[corner_of(*sides[1])]:
            lines |= {(axis, at, step)} if is_alone((axis, at, step)) else set()
            seams.remove((axis, at, step))
    cells = [colors[corner] for corner in {corner_of(x, y) for x in range(nv + 1) for y in range(nh + 1)}]
    return len(lines), len(segments) - len(lines | seams), len(seams), cells.count(0), len(cells) - cells.count(0)


@pytest.mark.parametrize(("nv", "nh", "alphas"), [(3, 5, (9.6, 4.4, 0.37)), (1, 2, (1, 2, 2)), (2, 3, (1, 2, 2))])
def test_segments_and_colors_match_a_plain_twin(nv, nh, alphas):
    batch = faux(60_000, horizontal_rate=nh, segments=fates(*alphas))
    batch = batch[np.equal(counts_of(batch), [[nv], [nh]]).all(axis=0)]
    found = structure(batch)
    cells = [np.bincount(owners(found.cell_offsets), (found.cells["color"] > 0) == painted) for painted in (0, 1)]
    random = np.random.default_rng(0)
    plain = [plain_work(nv, nh, alphas, random) for _ in range(1500)]
    assert (stats.ttest_ind(np.column_stack([count_fates(batch), *cells]), plain).pvalue > UNLIKELY).all()


@pytest.mark.parametrize("shape", [0.05, 0.37, 1.8, 9.6, 1e4])
def test_gamma_table_agrees_with_scipy(shape):
    assert np.allclose(stats.gamma(shape).cdf(gamma_quantiles(shape)), MIDDLES, atol=2e-5)


def test_widths_shrink_where_grid_points_are_close_and_decimals_are_short(works):
    sample = works[:2000].geometry
    work, vertical = owners(sample.piece_offsets), sample.pieces["axis"] == 0
    at, widths = (sample.x_offsets[work] + sample.pieces["at"])[vertical], sample.pieces["width"][vertical]
    room = np.minimum(sample.xs[at] - sample.xs[at - 1], sample.xs[at + 1] - sample.xs[at])
    assert (widths < room).all()
    assert np.median(widths[room > 40]) == pytest.approx(600 * SHIPPED["median_widths"]["vertical"], rel=0.03)
    for lengths in (sample.xs, sample.ys, sample.pieces["width"]):
        assert np.array_equal(lengths, lengths.round(1))


def test_a_work_depends_on_its_tape_alone(works):
    sampler, tapes = PaperSampler(SHIPPED, Sketch()), fresh_tapes(0, np.arange(500, 530))
    slots = [slot for stage in sampler.stages.values() for slot in stage]
    assert slots == list(range(len(slots)))
    only_slots = written_out(tapes, len(slots))._replace(keys=np.zeros_like(tapes.keys))
    for compiled in (False, True):
        with forced(compiled):
            assert same_arrays(sampler.sample(tapes).geometry, works[500:530].geometry)
            assert same_arrays(sampler.sample(only_slots).geometry, works[500:530].geometry)


@pytest.mark.parametrize(
    ("settings", "canvas", "widths"),
    [
        ("canvas 1920 x 1080\nline-width 40", (1920, 1080), (40, 40)),
        ("canvas 0.5 x 0.333\nline-width 0.001..0.004", (0.5, 0.333), (0.001, 0.004)),
        ("canvas 300 x 300\nline-width 10%", (300, 300), (30, 30)),
    ],
)
def test_a_sketch_sets_the_canvas_and_line_width(settings, canvas, widths):
    batch = faux(1000, sketch=stijl.parse(f"sketch {{\n{settings}\n}}"))
    assert len(batch) > 400
    assert is_legal(batch).all()
    assert (batch.geometry.canvas == canvas).all()
    assert (batch.geometry.pieces["width"].min(), batch.geometry.pieces["width"].max()) == pytest.approx(widths, 0.02)


def test_pins_are_refused_with_their_line():
    with pytest.raises(StijlError, match=r"(?s):3.*cannot keep.*--style mondrian"):
        PaperSampler(SHIPPED, stijl.parse("sketch {\n  canvas 600 x 600\n  vertical at 30%\n}"))


@pytest.mark.parametrize("damage", [None, "many", [], [1], {"vertical": 1}, -1, float("nan")])
@pytest.mark.parametrize("field", ["spacing", "horizontal_rate", "aspect_quantiles"])
def test_damaged_parameters_are_named(field, damage):
    with pytest.raises(StijlError, match=field):
        PaperSampler({**SHIPPED, field: damage}, Sketch())


@pytest.mark.filterwarnings("error")
def test_a_fate_of_almost_no_weight_overflows_nothing():
    assert not gamma_quantiles(5e-324).any()
