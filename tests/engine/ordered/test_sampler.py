from dataclasses import replace

import numpy as np
import pytest

from stijl.engine.ordered import choices, choosing
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choices import CHOICES, SLOTS
from stijl.engine.ordered.choosing import PARTS
from stijl.engine.ordered.factors import each
from stijl.engine.ordered.parameters import Factor, Weights, read_parameters
from stijl.engine.ordered.sampler import OrderedSampler
from stijl.engine.ordered.steps.canvas import SIDES
from stijl.engine.sampler import ANY_COUNTS, MAX_AREAS, MAX_LINES, Narrowing
from stijl.engine.style import load_style
from stijl.engine.tape import Tapes, fresh_tapes, written_out
from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.kernel import forced
from stijl.grammar.legality import is_legal
from stijl.grammar.sketch import Sketch
from stijl.grammar.structure import structure
from stijl.grammar.words import BLUE, RED, YELLOW
from stijl.shipped import PERIODS

from support.ordered import attempts, measure, sampler_for, works


def only(vertical=None, horizontal=None, **areas):
    lines, masks = ANY_COUNTS.lines.copy(), ANY_COUNTS.areas.copy()
    for axis, count in enumerate((vertical, horizontal)):
        if count is not None:
            lines &= np.indices(lines.shape)[axis] == count
    for name, count in areas.items():
        masks[{"red": RED, "yellow": YELLOW, "blue": BLUE}[name]] = np.arange(MAX_AREAS + 1) == count
    return Narrowing(lines, masks)


@pytest.mark.parametrize("style", PERIODS)
def test_nearly_every_tape_gives_a_work_and_each_is_legal(style):
    batch = works(sampler_for(style=style), 20_000)
    assert len(batch) > 16_000
    assert is_legal(batch).all()


def test_it_draws_what_recursive_splitting_cannot():
    batch = works(sampler_for(), 20_000)
    for members in ("lines where double", "lines where gap", "seams", "lines where order > 5"):
        assert measure(batch, f"count({members})").any(), members
    assert (measure(batch, "max(lines, width) - min(lines, width)") > 0).any()
    pieces = batch.geometry.pieces
    assert (pieces["at"] == 0).any(), "a line along the edge"
    found = structure(batch)
    assert (found.cells["color"] == RED).sum() > (found.areas["color"] == RED).sum(), "colour under a line"
    early = works(sampler_for(style="early"), 20_000)
    rings = measure(early, "count(lines where order == 1) > 0 and count(lines where spanning) == 0")
    assert rings.any(), "a pinwheel"


@pytest.mark.parametrize(
    "body",
    ["", "canvas 100000 x 1", "canvas 1 x 1.5; vertical a at ? from top to ?; y p at ?; red from left to a, top to p"],
)
def test_interpreted_and_compiled_kernels_give_the_same_works(body):
    sampler, results = sampler_for(body), []
    for compiled in (False, True):
        with forced(compiled):
            results.append(attempts(sampler, 60))
    (first, first_weights), (second, second_weights) = results
    assert first == second
    assert (first_weights == second_weights).all()


def test_a_work_depends_only_on_its_own_tape():
    sampler, tapes = sampler_for(), fresh_tapes(1, np.arange(300))
    backwards = Tapes(tapes.keys[::-1], tapes.written)
    pairs = zip(attempts(sampler, 300)[0], attempts(sampler, 300, tapes=backwards)[0][::-1], strict=True)
    assert all(one.same_geometry(other) for one, other in pairs)


def test_writing_a_tape_out_changes_no_work():
    sampler, tapes = sampler_for(style="early"), fresh_tapes(1, np.arange(500))
    assert attempts(sampler, 500, tapes=written_out(tapes, SLOTS))[0] == attempts(sampler, 500)[0]


def test_the_stages_hold_every_slot_that_is_read():
    sampler = sampler_for("vertical at ?")
    slots = [slot for stage in sampler.stages.values() for slot in stage]
    assert slots == list(range(len(slots)))
    tapes = written_out(fresh_tapes(1, np.arange(500)), len(slots))
    assert attempts(sampler, 500, tapes=Tapes(tapes.keys + np.uint64(1), tapes.written))[0] == attempts(sampler, 500)[0]


def test_redrawing_the_colors_keeps_the_lines():
    sampler = sampler_for(style="classic")
    stage = sampler.stages["colors"]
    tapes = written_out(fresh_tapes(1, np.arange(200)), stage.stop)
    tapes.written[:, stage] = np.random.default_rng(0).random((200, len(stage)))
    before, weights = attempts(sampler, 200, ANY_COUNTS)
    after, new_weights = attempts(sampler, 200, ANY_COUNTS, tapes=tapes)
    pairs = [(before[i], after[i]) for i in np.flatnonzero(weights * new_weights)]
    assert all([piece[:5] for piece in one.pieces] == [piece[:5] for piece in other.pieces] for one, other in pairs)
    assert sum(one.paints != other.paints for one, other in pairs) > 50


def test_a_position_rises_with_its_slot():
    sampler = sampler_for(style="classic")
    slot = sampler.stages["spanning"].start
    tapes = written_out(fresh_tapes(1, np.zeros(200, np.int64)), slot + 1)
    tapes.written[:, slot] = np.linspace(0.01, 0.99, 200)
    positions = [work.pieces[0].at for work in works(sampler, 200, tapes=tapes)]
    assert positions == sorted(positions)
    assert len(set(positions)) > 100


@pytest.mark.parametrize(
    "counts",
    [
        {"vertical": 9, "horizontal": 3, "red": 4, "yellow": 2, "blue": 0},
        {"vertical": 1, "horizontal": 0, "red": 3},
        {"vertical": MAX_LINES, "horizontal": MAX_LINES, "red": MAX_AREAS},
    ],
    ids=["rare", "sparse", "most"],
)
def test_narrowed_works_have_their_counts(counts):
    batch = works(sampler_for(), 600, narrowing=only(**counts))
    assert len(batch) > 20
    assert is_legal(batch).all()
    for members, count in counts.items():
        assert (measure(batch, f"count({members})") == count).all()


@pytest.mark.parametrize("body", ["", "vertical a at 30%; red from left to a, top to bottom"])
def test_narrowing_weighs_as_rejection_would(body):
    sampler, count = sampler_for(body), 40_000
    plain, plain_weights = attempts(sampler, count, ANY_COUNTS)
    passed = (plain_weights > 0) & measure(plain, "count(vertical) == 3 and count(red) == 1 and count(blue) == 0")
    narrowed, weights = attempts(sampler, count, only(vertical=3, red=1, blue=0), seed=2)
    assert weights.mean() == pytest.approx(passed.mean(), rel=0.12)
    cells = np.average(measure(narrowed, "count(cells)"), weights=weights)
    assert cells == pytest.approx(measure(plain, "count(cells)")[passed].mean(), rel=0.05)


@pytest.mark.parametrize("spread", [1, 2, 3])
def test_whatever_its_odds_the_walk_builds_legal_works_with_the_counts_that_it_meant(spread):
    parameters, random = load_style().ordered, np.random.default_rng(spread)
    factors = [Weights(factor, logs + random.normal(0, spread, logs.shape)) for factor, logs in parameters.factors]
    sampler = OrderedSampler(replace(parameters, factors=factors, keeps_order=spread != 1), Sketch())
    assert is_legal(works(sampler, 30_000)).all()
    counts = {"vertical": 4, "horizontal": 5, "red": 5, "blue": 3}
    batch = works(sampler, 30_000, narrowing=only(**counts))
    assert len(batch) > 50
    for members, count in counts.items():
        assert (measure(batch, f"count({members})") == count).all()


def test_a_dead_end_is_started_afresh_and_other_works_are_left_as_they_are():
    sampler = sampler_for(style="early")
    (single, weights), (retried, new_weights) = attempts(sampler, 20_000, ANY_COUNTS), attempts(sampler, 20_000)
    assert 0.02 < np.mean(weights == 0) < 0.7 and new_weights.mean() > 0.98
    assert single[weights > 0][:300] == retried[weights > 0][:300]
    for text in ("count(lines)", "count(colored)", "aspect"):
        values = measure(retried, text)
        assert values[new_weights > weights].mean() == pytest.approx(values[weights > 0].mean(), rel=0.03)


def test_options_are_picked_as_often_as_their_odds_say():
    logs = np.linspace(-3, 3, PARTS).round(1)
    parameters = load_style("classic").ordered
    others = [weights for weights in parameters.factors if weights.factor.choice != choices.SIDE]
    factors = [*others, Weights(Factor(choices.SIDE, [each(f.OPTION, PARTS)]), logs[None])]
    sides = works(OrderedSampler(replace(parameters, factors=factors), Sketch()), 100_000).geometry.canvas.min(axis=1)
    found = np.histogram(np.log(sides), SIDES[::4])[0] / len(sides)
    assert found == pytest.approx(np.exp(logs).reshape(6, -1).sum(axis=1) / np.exp(logs).sum(), rel=0.15)


def test_each_step_gives_the_features_that_its_choice_declares(monkeypatch):
    """A feature that was never given keeps the lowest level, which no count and no log has."""
    missing, made, weigh = set(), set(), choosing.weigh

    def checking(board, tables, number, options):
        name, (_, context, of_options) = list(CHOICES.items())[number]
        levels = board["levels"][:, :options][:, board["base"][:options] > 0]
        unset = [each for each in context if board["context"][each.number] == 0]
        unset += [each for each in of_options if levels.size and not levels[each.number].any()]
        missing.update((name, f.name_of(each)) for each in unset if each.origin)
        made.add(name)
        weigh(board, tables, number, options)
        if name != "position of a spanning line":  # which may be tried again
            board["levels"][1:, :options] = 0

    monkeypatch.setattr(choosing, "weigh", checking)
    with forced(False):
        for style in ("early", "late"):
            works(sampler_for(style=style), 12)
    assert not missing and len(made) >= 20


def test_many_grid_points_keep_their_order():
    batch = works(sampler_for(";".join(f"x p{n} at {(37 * n) % 100}.5%" for n in range(70))), 300)
    assert len(batch) > 200 and is_legal(batch).all()
    assert all(len(work.points[0]) > 72 and work.points[0] == sorted(set(work.points[0])) for work in batch)


def test_a_sketch_that_leaves_no_room_for_more_grid_points_is_refused():
    with pytest.raises(LimitError, match="302 grid points on one axis; the limit for this style is 236"):
        sampler_for(";".join(f"x p{n} at {n / 4 + 1}%" for n in range(300)))


def test_no_tapes_give_no_works():
    assert len(works(sampler_for("vertical at ?"), 0)) == 0


@pytest.mark.parametrize(
    "damage",
    [
        *({"shares": shares} for shares in ([], [[1]], [1])),
        {"positions": None},
        {"habits": {"aspect": [[-1, 1]]}},
        {"factors": [{"choice": "aspect", "edges": {"option": [0.5]}, "logs": [[1, 2, 3]]}]},
        {"factors": [{"choice": "aspect", "edges": {"rank": [0.5]}, "logs": [[1, 2]]}]},
        {"factors": [{"choice": "?", "edges": {}, "logs": []}]},
    ],
)
def test_damaged_parameters_are_refused(damage):
    with pytest.raises(StijlError, match="not those of the ordered model"):
        read_parameters({**load_style().parameters, **damage})
