import functools
import threading
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import stijl
from stijl.api.generating import prepare
from stijl.engine.search import ladder, splitting
from stijl.engine.search.chains import Mover
from stijl.engine.search.kinship import likeness, relatives_each
from stijl.engine.search.moves import moved, moves_for
from stijl.engine.search.run import Tally
from stijl.engine.search.splitting import BLOCK, Splitting
from stijl.engine.tape import fresh_tapes, written_out
from stijl.grammar.batch import Batch

from support.search import MEASURES, forcing_splitting, measured, p_values

# The narrowing of the lines and the preference both give weights.
WEIGHTED = """sketch "Test" {
  require 10% <= share(blue) <= 11% and count(vertical) >= 4
  prefer 0.25: count(yellow) == 1
}"""


@functools.cache
def by_rejection():
    return measured(stijl.generate(WEIGHTED, 400, seed=1, filter=False, method="reject"))


def agrees_with_rejection():
    run = forcing_splitting(prepare(WEIGHTED, seed=2, filter=False))
    works = Batch.join(run.batches(BLOCK, 2 * BLOCK))
    assert stijl.check(works, WEIGHTED) and len(run.plan.method.ladder.levels) > 1
    return min(p_values(measured(works), by_rejection())) > 0.01 / len(MEASURES)


# Positions are whole numbers here, so 5 of the 640,000 placings meet the rule. They make two specks, which no chain can
# move between.
SPECKS = """sketch "Test" {
  canvas 1000 x 1000
  only
  vertical a at 100..900
  horizontal p at 100..900
  require 201 <= a <= 202 and 301 <= p <= 302 or a == 701 and p == 601
  prefer 2: a > 500
}"""


def has_the_known_distribution():
    run = prepare(SPECKS, seed=3)
    works = Batch.join(run.batches(BLOCK, 3 * BLOCK))
    assert run.method == "splitting" and stijl.check(works, SPECKS)
    drawn = Counter(zip(works.positions_of("a"), works.positions_of("p"), strict=True))
    odds = {(201, 301): 1, (201, 302): 1, (202, 301): 1, (202, 302): 1, (701, 601): 2}
    expected = len(works) * np.array([*odds.values()]) / 6
    return stats.chisquare([drawn[placing] for placing in odds], expected).pvalue > 0.002


@pytest.mark.parametrize("is_right", [agrees_with_rejection, has_the_known_distribution])
class TestTheDistribution:
    @pytest.fixture(autouse=True)
    def a_low_first_level(self, monkeypatch):
        """So that moves, and not fresh attempts, do most of the climbing."""
        monkeypatch.setattr(ladder, "ATTEMPTS_EACH", 12)
        monkeypatch.setattr(ladder, "tilted", lambda *_: None)

    def test_is_right(self, is_right):
        assert is_right()

    def test_is_wrong_without_the_weights(self, is_right, monkeypatch):
        measure = Mover._measured

        def without_weights(self, tapes, within, least):
            rows, distance, _ = measure(self, tapes, within, np.full_like(least, -np.inf))
            return rows, distance, np.zeros(len(rows))

        monkeypatch.setattr(Mover, "_measured", without_weights)
        assert not is_right()


def test_it_works_longer_to_leave_fewer_relatives(monkeypatch):
    attempts, families = [], []
    drawn = splitting._drawn
    monkeypatch.setattr(splitting, "_drawn", lambda *given: families.append(chains := drawn(*given)) or chains)
    for most in (10.0, splitting.MOST_KINSHIP):
        monkeypatch.setattr(splitting, "MOST_KINSHIP", most)
        run = prepare(seed=1, require="20% <= share(red) <= 21% and 5% <= share(blue) <= 5.1%", filter=False)
        list(run.batches(64, 128, tally=(tally := Tally())))
        attempts.append(tally.attempts)
    hasty, careful = (len(set(chains.keys)) for chains in families)
    assert attempts[0] < attempts[1] and hasty < 48 < careful


def test_one_work_costs_less_than_twelve():
    tallies = {n: Tally() for n in (1, 12)}
    for n, tally in tallies.items():
        list(prepare(SPECKS, seed=1).batches(0, n, tally=tally))
    assert tallies[1].attempts < tallies[12].attempts


@pytest.mark.parametrize("start", [0, 1, 11, 12, 255, 256, 1000])
def test_blocks_begin_at_the_same_numbers_from_any_start(start):
    everywhere, cuts = [0, 1, 12, 24, 64, 128, 256, 512, 768, 1024, 1280], Splitting(None).cuts(start)
    first = np.searchsorted(everywhere, start, "right") - 1
    assert [next(cuts), next(cuts)] == everywhere[first : first + 2]


def test_rare_works_keep_their_pins():
    pins = "canvas 600 x 600\n vertical at 150\n horizontal p at 70%..80%"
    run = prepare(f'sketch "Test" {{\n {pins}\n require 20% <= share(blue) <= 20.02% and p < 450\n}}', seed=1)
    works = Batch.join(run.batches(0, 12))
    assert run.method == "splitting" and stijl.check(works, run.sketch) and set(works.named) == {"p"}


def test_halting_ends_a_search_at_once():
    (halt := threading.Event()).set()
    assert not list(prepare(SPECKS, seed=1).batches(0, 12, tally=(tally := Tally()), halt=halt)) and not tally.attempts


def test_relatives_are_counted_as_brute_force_counts_them():
    shares, works = np.array([0.5, 0.23, 0.17, 0.06, 0.04]), 9
    marks = (np.arange(works) + np.arange(0.0005, 1, 0.001)[:, None]) / works
    families = np.searchsorted(shares.cumsum(), marks)
    relatives = (families[:, :, None] == families[:, None]).sum(axis=2) - 1
    assert relatives_each(shares, works) == pytest.approx(relatives.mean(), abs=0.01)


@pytest.mark.parametrize("shared", [0.0, 0.4, 1.0])
def test_likeness_is_the_share_of_the_variance_that_families_have_in_common(shared):
    random, families = np.random.default_rng(1), np.arange(600) // 3
    traits = shared**0.5 * random.normal(size=(200, 14))[families] + (1 - shared) ** 0.5 * random.normal(size=(600, 14))
    assert likeness(traits, families) == pytest.approx(shared, abs=0.03)


def test_moves_keep_slots_uniform():
    slots = written_out(fresh_tapes(1, np.arange(4000)), 12).written
    moves, random, changed = moves_for({"early": range(4), "late": range(4, 12)}), np.random.default_rng(1), slots
    for _ in range(5):
        keys = random.integers(1 << 64, size=len(slots), dtype=np.uint64)
        changed = moved(changed, moves, random.integers(len(moves), size=len(slots)), keys)
    assert (changed != slots).mean() > 0.5
    assert stats.kstest(changed.ravel(), "uniform").pvalue > 0.01


def test_a_level_is_not_left_to_a_handful_when_a_tie_follows():
    distances = np.repeat([0.0, 0.8, 1.2], [4, 3000, 7000])
    assert [ladder._next_level(distances, wanted) for wanted in (10, 64, 9000)] == [0.0, 0.8, 1.2]
