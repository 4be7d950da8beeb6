"""A range of a run's works, made and encoded by workers, and written to one output in order."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from stijl.engine.search.run import Run, Tally
from stijl.files.outputs import Output
from stijl.files.progress import Advance
from stijl.files.workers import Cores, Workers, in_blocks
from stijl.grammar.batch import Batch
from stijl.grammar.errors import BudgetError
from stijl.grammar.kernel import COMPILE_FROM
from stijl.runs.best import likeliest

QUICK_BLOCK = 4096  # a run whose blocks are this long finds works so easily that no job of it takes long
AMPLE_BUDGET = 2000  # attempts; a quick run never fails so many in a row

Sieve = Callable[[Batch], Batch]


@dataclass
class Outcome:
    made: int = 0  # works, repeats included
    attempts: int = 0
    repeats: int = 0  # works that were dropped
    shortfall: BudgetError | None = None
    passed_over: int = 0  # works that were not among the best

    @property
    def written(self) -> int:
        return self.made - self.repeats - self.passed_over

    def add(self, other: "Outcome") -> None:
        self.made += other.made
        self.attempts += other.attempts
        self.repeats += other.repeats
        self.shortfall = self.shortfall or other.shortfall


class Made(NamedTuple):
    content: Any  # the works, or what was made of them
    outcome: Outcome


def is_quick(run: Run) -> bool:
    return run.block >= QUICK_BLOCK


def spans(numbers: range, size: int) -> Iterator[range]:
    return (numbers[first : first + size] for first in range(0, len(numbers), size))


def made(run: Run, numbers: range, jobs: int | None = 1) -> Generator[Made, None, None]:
    """Batch after batch. If the budget runs out, the last is empty and says so."""
    tally, counted = Tally(), 0
    try:
        for batch in run.batches(numbers.start, numbers.stop, jobs, tally):
            yield Made(batch, Outcome(len(batch), tally.attempts - counted))
            counted = tally.attempts
    except BudgetError as error:
        yield Made(Batch.join([]), Outcome(0, tally.attempts - counted, shortfall=error))


def contents(stream: Iterable[Made], outcome: Outcome, advance: Advance) -> Iterator[Any]:
    """What was made, until the budget runs out, with `outcome` kept up to date."""
    for content, own in stream:
        outcome.add(own)
        advance(own.made)
        if own.made:
            yield content
        if own.shortfall:
            return


def make(run: Run, encode: Callable[[Batch], Any] | None, numbers: range) -> Made:
    """One worker's job."""
    outcome = Outcome()
    batch = Batch.join(contents(made(run, numbers), outcome, int))
    return Made(encode(batch) if encode and len(batch) else batch, outcome)


def warm_up(run: Run, output: Output) -> None:
    """Plan the run and load its kernels once, for forked workers to inherit."""
    if is_quick(run) and output.holds_gil:
        make(run, output.encode, range(min(output.block, 2 * COMPILE_FROM)))


def write_stream(
    run: Run, numbers: range, output: Output, workers: Workers, advance: Advance, sieve: Sieve | None = None
) -> Outcome:
    """Nothing is written if no work is found, or passes the sieve."""
    outcome = Outcome()
    with contextlib.closing(_parts(run, numbers, output, workers, advance, sieve, outcome)) as parts:
        try:
            output.write(_at_least_one(parts) if len(numbers) else parts)
        except _NoWorks:
            return outcome
    return outcome


def write_best(run: Run, numbers: range, count: int, output: Output, jobs: int | None, advance: Advance) -> Outcome:
    outcome = Outcome()
    with contextlib.closing(made(run, numbers, jobs)) as stream:
        works = likeliest(contents(stream, outcome, advance), run, count)
    if run.sketch.unknowns:
        outcome.made = outcome.attempts = len(works)
    if len(works):
        output.write(output.encode(block) for block in works.blocks(output.block))
    outcome.passed_over = outcome.made - len(works)
    return outcome


class _NoWorks(Exception):
    """Undoes an output."""


def _at_least_one(parts: Generator[Any, None, None]) -> Generator[Any, None, None]:
    with contextlib.closing(parts):
        if (first := next(parts, None)) is None:
            raise _NoWorks
        yield from itertools.chain([first], parts)


def _parts(
    run: Run, numbers: range, output: Output, workers: Workers, advance: Advance, sieve: Sieve | None, outcome: Outcome
) -> Generator[Any, None, None]:
    """Each job makes and encodes a block, unless its works must first pass the sieve, in order, or come slowly."""
    is_local = isinstance(workers, Cores)
    cores = workers if isinstance(workers, Cores) else Cores()
    if is_quick(run) and not sieve and len(numbers) > output.block:
        if is_local and cores.count > 1:
            warm_up(run, output)
        # Where the budget may run out, the blocks after that one must leave no files.
        encode = output.encode_locally if is_local and run.budget >= AMPLE_BUDGET else output.encode
        job = functools.partial(make, run, encode)
        with contextlib.closing(workers.map(job, spans(numbers, output.block), output.holds_gil)) as stream:
            yield from contents(stream, outcome, advance)
        return

    def sifted(batch: Batch) -> Batch:
        kept = sieve(batch) if sieve else batch
        outcome.repeats += len(batch) - len(kept)
        return kept

    job = functools.partial(make, run, None)
    stream = made(run, numbers, cores.count) if is_local else workers.map(job, spans(numbers, run.block))
    with contextlib.closing(stream):
        blocks = in_blocks(map(sifted, contents(stream, outcome, advance)), output.block)
        yield from cores.map(output.encode_locally, blocks, output.holds_gil and is_quick(run))
