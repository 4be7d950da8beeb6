"""Generating matched sets: one work for each level of a design, alike in what is matched."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from stijl.api.describing import expression_for
from stijl.engine.designs.levels import Combination
from stijl.engine.designs.matching import blame, matched_sets, overlaps
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.search.run import Run, Tally
from stijl.files.keys import SeenKeys
from stijl.files.progress import progress
from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.geometry import Floats, Ints
from stijl.grammar.measures import Asked, by_name
from stijl.runs.repeats import keys_of

Result = TypeVar("Result")

MAX_WORKS = 200_000
STRIDE = 10**7  # between the numbers of two levels' works, which are so drawn independently
LARGEST_POOL, MOST_UNEVEN = 16_384, 8  # works, unless the sets are many; and the largest pool over the smallest
CALIPERS = (0.25, 0.5, 0.75, 1.0)  # in standard deviations; each round allows one more
TELLING, SCANT = 1000, 0.02  # works in each pool, which show well enough that the levels overlap by less than this


class UnmatchedError(StijlError):
    """No matched sets were found, which proves nothing."""

    status = 1


class Design(NamedTuple):
    works: Batch
    runs: list[Run]  # of each level
    drawn: Tally


class Pool:
    """The different works of one level that have a value for all that is matched."""

    def __init__(self, level: Combination, run: Run, start: int, matched: Sequence[Asked], seen: SeenKeys) -> None:
        self.level, self.run, self.start, self.seen = level, run, start, seen
        names = {point.name: point.axis for point in run.sketch.points if point.name}
        self.expressions = [expression_for(each, names, run.sketch.info.unit, "--match") for each in matched]
        self.drawn, self.batches, self.values = Tally(), list[Batch](), np.zeros((0, len(matched)))
        self.valueless = np.zeros(len(matched), np.int64)

    def grow(self, size: int, jobs: int | None) -> None:
        if size <= self.drawn.works:
            return
        works = Batch.join(self.run.batches(self.start + self.drawn.works, self.start + size, jobs, self.drawn))
        evaluator = Evaluator(works, self.run.style.scorer)
        values = np.array([*map(evaluator.value, self.expressions)], np.float64).reshape(-1, len(works)).T
        kept = self.seen.admit(keys_of(works)) & np.isfinite(values).all(axis=1)
        self.valueless += (~np.isfinite(values)).sum(axis=0)
        self.batches.append(works[kept])
        self.values = np.vstack([self.values, values[kept]])


def design(
    levels: Sequence[Combination],
    run_for: Callable[[list[str]], Run],
    match: Sequence[Asked],
    sets: int,
    start: int,
    jobs: int | None,
) -> Design:
    """`run_for` gives the run with further rules. The pools double until they hold a match, or the budget is spent."""
    if sets * len(levels) > MAX_WORKS:
        raise LimitError(f"this design has {sets * len(levels):,} works; the limit is {MAX_WORKS:,}")
    matched, seen, pools = by_name(match), SeenKeys(), []
    for number, level in enumerate(levels):
        run = _naming(level, run_for, [each.rule for each in level.levels])
        pools.append(Pool(level, run, start + number * STRIDE, list(matched.values()), seen))
    size, largest = 3 * sets + 30 if match else sets, max(LARGEST_POOL, 16 * sets)
    with progress("Matching") as advance:
        for round in range(largest.bit_length()):
            # A level whose works are easier to find gets more of them, for the same effort.
            costs = np.array([max(pool.drawn.attempts, 1) / max(pool.drawn.works, 1) for pool in pools])
            for pool, ease in zip(pools, np.minimum(costs.max() / costs, MOST_UNEVEN), strict=True):
                _naming(pool.level, pool.grow, min(int(size * ease), largest), jobs)
                advance(size)
            drawn = Tally(sum(pool.drawn.attempts for pool in pools), sum(pool.drawn.works for pool in pools))
            values, rows = [pool.values for pool in pools], np.zeros((0, len(pools)), np.int64)
            for number, caliper in enumerate(CALIPERS if all(map(len, values)) else ()):
                if number <= round or len(rows) == sets:  # with sets enough, more to choose from may even the means
                    rows, is_matched = matched_sets(values, sets, caliper)
                    if is_matched:
                        return Design(_labelled(pools, rows, list(matched)), [pool.run for pool in pools], drawn)
            is_scant = not all(map(len, values)) or overlaps(values).min(initial=1) < SCANT
            is_hopeless = size >= TELLING and is_scant and len(rows) * largest < sets * size
            if is_hopeless or size >= largest or drawn.attempts > pools[0].run.budget:
                break
            size *= 2
    raise _unmatched(pools, list(matched), len(rows), sets)


def _naming(level: Combination, job: Callable[..., Result], *arguments: object) -> Result:
    """An error says which level it is about."""
    try:
        return job(*arguments)
    except StijlError as error:
        if error.place and error.place.text in (each.rule for each in level.levels):
            error.place = error.place._replace(file="--levels")
        elif error.status == 1:
            error.message = f"the level '{level}': {error.message}"
        raise


def _labelled(pools: Sequence[Pool], rows: Ints, matched: list[str]) -> Batch:
    """Set after set, each with its levels in order."""
    works = Batch.join(Batch.join(pool.batches)[own] for pool, own in zip(pools, rows.T, strict=True))
    works = works[np.arange(len(works)).reshape(len(pools), -1).T.ravel()]
    infos, record = [], {"match": json.dumps(matched)} if matched else {}
    for i in range(len(works)):
        (set, place), info = divmod(i, len(pools)), works.info(i)
        level = pools[place].level
        meta = {"set": str(set + 1), "level": str(level)}
        if len(level.levels) > 1:
            meta |= {f"level-{number}": each.values for number, each in enumerate(level.levels, 1)}
        id = f"{info.id.rpartition('-')[0]}-set{set + 1:0{len(str(len(rows)))}}-level{place + 1}"
        infos.append(replace(info, id=id, meta={**meta, **info.meta, **meta, **record}))
    return Batch.of(works.geometry, infos)


def _unmatched(pools: Sequence[Pool], names: list[str], found: int, sets: int) -> UnmatchedError:
    poorest = min(pools, key=lambda pool: len(pool.values))
    if len(poorest.values) < sets:
        whose = f"of {poorest.drawn.works:,} works of the level '{poorest.level}'"
        if 2 * poorest.valueless.max(initial=0) > poorest.drawn.works:
            name, lacking = names[poorest.valueless.argmax()], poorest.valueless.max()
            return UnmatchedError(f"{name} has no value in {lacking:,} {whose}", "match on something else")
        message = f"only {len(poorest.values):,} {whose} are different, which is too few for {sets:,} sets"
        return UnmatchedError(message, "ask for fewer sets, or leave more open")
    level, measure = blame([pool.values for pool in pools])
    own, others = pools[level], [pool.values[:, measure] for pool in pools if pool is not pools[level]]
    outcome = f"only {found:,} of {sets:,} sets were found" if found < sets else "their means stay apart"
    return UnmatchedError(
        f"these levels cannot be matched: {outcome}, among {sum(pool.drawn.works for pool in pools):,} works.\n"
        f"Most to blame is the level '{own.level}', in {names[measure]}:"
        f" nine in ten of its works have {_usual(own.values[:, measure])},"
        f" and those of the others {'; '.join(dict.fromkeys(map(_usual, others)))}",
        f"bring that level nearer to the others, leave {names[measure]} free, or ask for fewer sets",
    )


def _usual(values: Floats) -> str:
    return " to ".join(dict.fromkeys(f"{end:.3g}" for end in np.quantile(values, [0.05, 0.95], method="nearest")))
