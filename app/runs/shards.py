"""A long run as a folder of shards, which the same command carries on from wherever it stopped.

Workers write each shard into a hidden folder. Only the process that holds the log's lock moves it into place.
"""

import contextlib
import functools
import itertools
import logging
import shutil
import tempfile
import zlib
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from stijl.engine.measures.own import own_values
from stijl.engine.search.run import Run
from stijl.engine.style import shipped_styles
from stijl.engine.tape import Keys, fresh_tapes
from stijl.files.atomic import PARTIAL, OutputError, new_folder, partial_name, writing_to
from stijl.files.folders import MANIFEST, SEAL
from stijl.files.inputs import read_inputs
from stijl.files.keys import SeenKeys
from stijl.files.listing import Listing
from stijl.files.outputs import OneFile
from stijl.files.progress import Advance, progress
from stijl.files.suffixes import READERS
from stijl.files.workers import Cores, Workers
from stijl.files.writers import Parquet, Writer
from stijl.grammar.batch import Batch
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.geometry import Bools, Ints
from stijl.grammar.measures import as_own, own_in
from stijl.grammar.rules import Own
from stijl.runs.manifest import (
    CARRIED,
    SEALED_SHARDS,
    Command,
    Shard,
    finished_shards,
    is_intact,
    locked_log,
    log_shard,
    logged_shards,
    manifest_of,
    read_manifest,
    require_same_command,
    seal,
    write_manifest,
)
from stijl.runs.repeats import keys_of
from stijl.runs.streams import Outcome, contents, is_quick, made, warm_up, write_stream

PROBED = 256  # works
KEYS = ".keys"  # a folder with each shard's keys, until a run that drops repeats is complete


class Task(NamedTuple):
    number: int
    kept: Bools | None = None  # for each work of the shard, whether it is no repeat


class Written(NamedTuple):
    number: int
    folder: Path  # holds the shard's files, and nothing else
    outcome: Outcome


@dataclass(frozen=True)
class Sharding:
    run: Run
    numbers: range
    size: int
    writer: Writer
    unique: bool

    def __len__(self) -> int:
        return -(-len(self.numbers) // self.size)

    def numbers_of(self, shard: int) -> range:
        return self.numbers[shard * self.size : (shard + 1) * self.size]

    def name_of(self, shard: int) -> str:
        return f"works-{shard:0{max(6, len(str(len(self))))}}{self.writer.suffix}"

    @functools.cached_property
    def command(self) -> Command:
        options = {"start": self.numbers.start, "n": len(self.numbers), "shard-size": self.size, "unique": self.unique}
        return {**self.run.record, **self.writer.record, **options, **self._own_measures()}

    def _own_measures(self) -> Command:
        """A user's function may change under its name, so it is known by its values on some fixed works."""
        rules, extras = self.run.sketch.rules, self.writer.settings.extras
        used = [*own_in(rule.text for rule in rules).values(), *extras.own.values()]
        used += [rule.condition for rule in rules if isinstance(rule.condition, Own)]
        used += [as_own(each) for each in extras.measures if callable(each)]
        if not used:
            return {}
        works = self.run.plan.target.attempt(fresh_tapes(0, np.arange(PROBED)), None).works
        texts = {own.name: " ".join(f"{value:.6g}" for value in own_values(own, works).tolist()) for own in used}
        return {f"measure {name}": f"{zlib.crc32(text.encode()):08x}" for name, text in texts.items()}


def write_shards(sharding: Sharding, folder: Path, workers: Workers, listing: Listing | None = None) -> Outcome:
    if listing and folder.resolve() in Path(listing.table).resolve().parents:
        raise StijlError("a folder of shards holds nothing else", "put the table beside it", Place(str(listing.table)))
    command, is_shipped = sharding.command, sharding.run.record["style"] in (*shipped_styles(), "uniform")
    with writing_to(folder), new_folder(folder):
        require_same_command(folder, command, is_shipped)  # before anything is added to a folder that is not ours
        with _staging(folder) as staging:
            workers.require_shared(staging)
        sharding.run.plan  # noqa: B018 (an impossible sketch leaves no folder behind)
        with locked_log(folder) as log:
            is_ours = require_same_command(folder, command, is_shipped)
            if not (is_ours and (folder / MANIFEST).exists()):
                log.truncate(0)  # this and the keys may be of another run
                shutil.rmtree(folder / KEYS, ignore_errors=True)
                for shard in _sealed_shards(sharding, folder) if is_ours else ():
                    log_shard(log, shard)
                write_manifest(folder, command, len(sharding))
            (folder / SEAL).unlink(missing_ok=True)
            for stale in folder.glob(f".*{PARTIAL}"):
                shutil.rmtree(stale, ignore_errors=True) if stale.is_dir() else stale.unlink()
            begun = (read_manifest(folder) or {})["command"]  # it keeps the version that began the run
            outcome = _carry_on(_as_one_table(sharding, folder), folder, begun["stijl"], log, workers)
            if not outcome.shortfall:
                write_manifest(folder, begun, len(sharding), outcome.written)
                shutil.rmtree(folder / KEYS, ignore_errors=True)
                if isinstance(sharding.writer, Parquet):
                    seal(folder)
    if listing:
        _list(sharding, folder, listing)
    return outcome


def _as_one_table(sharding: Sharding, folder: Path) -> Sharding:
    """Parquet shards carry the manifest, and keep to the columns of any that an earlier version wrote."""
    if not isinstance(writer := sharding.writer, Parquet):
        return sharding
    from stijl.grammar.formats.parquet import footer_of

    record = {**sharding.run.record, CARRIED: manifest_of(sharding.command, len(sharding))}
    first = next(filter(None, map(footer_of, folder.glob(SEALED_SHARDS))), None)
    writer = replace(writer, settings=replace(writer.settings, record=record), columns=first and first.columns)
    return replace(sharding, writer=writer)


def _sealed_shards(sharding: Sharding, folder: Path) -> Iterator[Shard]:
    """What the log said of the shards that are still whole. Their attempts are no longer known."""
    from stijl.grammar.formats.parquet import footer_of

    for number in range(len(sharding)):
        path, made = folder / sharding.name_of(number), len(sharding.numbers_of(number))
        if (footer := footer_of(path)) and (sharding.unique or footer.works == made):
            yield Shard(number, {path.name: path.stat().st_size}, made, made, made - footer.works, True)


def _list(sharding: Sharding, folder: Path, listing: Listing) -> None:
    """The works are read back, since an earlier command may have written some. Those of arrays are made again."""
    files, seen = list[Iterator[str]](), SeenKeys()
    with listing.collecting(itertools.chain.from_iterable(files)) as add, progress("Listing") as advance:
        for path in finished_shards(folder):
            if sharding.writer.suffix in READERS:
                batches = read_inputs([path])
            else:
                numbers = sharding.numbers_of(int(path.stem.rpartition("-")[2]))
                batches = contents(made(sharding.run, numbers, None), Outcome(), int)
                batches = (batch[seen.admit(keys_of(batch))] if sharding.unique else batch for batch in batches)
            for batch in batches:
                add(listing.rows(batch))
                files.append(itertools.repeat(str(path), len(batch)))
                advance(len(batch))


def _carry_on(sharding: Sharding, folder: Path, version: str, log: BinaryIO, workers: Workers) -> Outcome:
    finished = {number: shard for number, shard in logged_shards(log).items() if is_intact(folder, shard)}
    outcome, count, notices = Outcome(), len(finished), logging.getLogger("stijl")
    for shard in finished.values():
        outcome.add(Outcome(shard.made, shard.attempts, shard.repeats))
    if count >= len(sharding):
        notices.info(f"{folder} is complete already.")
        return outcome
    if count:
        notices.info(f"Carrying on: {count:,} of {len(sharding):,} shards are finished.")
        if version != sharding.command["stijl"]:
            notices.warning(
                f"Stijl {version} began this run. The rest will be this version's, and each work says which."
            )
    try:
        with progress("Generating", len(sharding.numbers), outcome.made) as advance, contextlib.ExitStack() as stack:
            staging = stack.enter_context(_staging(folder))
            stream = stack.enter_context(contextlib.closing(_written(sharding, finished, staging, workers, advance)))
            stack.callback(shutil.rmtree, staging, ignore_errors=True)  # first of all, since it stops the workers
            for written in stream:
                log_shard(log, _placed(sharding, written, folder))
                outcome.add(written.outcome)
                if outcome.shortfall:
                    break
                count += 1
    finally:
        if count < len(sharding):
            notices.info(f"{count:,} of {len(sharding):,} shards are finished. The same command carries on.")
    return outcome


@contextlib.contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    staging = partial_name(folder.absolute() / "shards")
    staging.mkdir()
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _written(
    sharding: Sharding, finished: Mapping[int, Shard], staging: Path, workers: Workers, advance: Advance
) -> Generator[Written, None, None]:
    """Each worker writes whole shards. Where they are few or slow, this machine's cores share one after another."""
    tasks = _sifted(sharding, staging, workers) if sharding.unique else map(Task, range(len(sharding)))
    tasks = (task for task in tasks if task.number not in finished)
    if isinstance(workers, Cores):
        if workers.count == 1 or len(sharding) - len(finished) < 2 * workers.count or not is_quick(sharding.run):
            yield from (_write(sharding, staging, task, workers, advance) for task in tasks)
            return
        warm_up(sharding.run, OneFile("", sharding.writer))
    job = functools.partial(_write, sharding, staging)
    with contextlib.closing(workers.map(job, tasks, sharding.writer.holds_gil)) as stream:
        for written in stream:
            advance(written.outcome.made)
            yield written


def _write(
    sharding: Sharding, staging: Path, task: Task, cores: Cores | None = None, advance: Advance = int
) -> Written:
    numbers = sharding.numbers_of(task.number)

    def sieve(batch: Batch) -> Batch:
        return batch if task.kept is None else batch[task.kept[batch.numbers - numbers.start]]

    with writing_to(staging.parent):
        own = Path(tempfile.mkdtemp(dir=staging))  # a shard may be written twice, where a worker seemed lost
    output = OneFile(str(own / sharding.name_of(task.number)), sharding.writer)
    sifts = task.kept is not None and not task.kept.all()
    try:
        outcome = write_stream(
            sharding.run, numbers, output, cores or Cores(1), _while(own.exists, advance), sieve if sifts else None
        )
    except OutputError as error:
        raise OutputError(error.message, error.hint, Place(str(staging.parent))) from None
    return Written(task.number, own, outcome)


def _while(is_wanted: Callable[[], bool], advance: Advance = int) -> Advance:
    """Workers of any kind learn that the run has stopped by finding its hidden folder gone."""

    def advance_if_wanted(works: int) -> None:
        if not is_wanted():
            raise StijlError("the folder in which shards are written was removed")
        advance(works)

    return advance_if_wanted


def _placed(sharding: Sharding, written: Written, folder: Path) -> Shard:
    name, outcome = sharding.name_of(written.number), written.outcome
    paths = sorted(written.folder.iterdir(), key=lambda path: (path.name != name, path.name))
    files = {path.name: path.stat().st_size for path in paths}
    for path in reversed(paths):
        path.replace(folder / path.name)
    written.folder.rmdir()
    return Shard(written.number, files, outcome.made, outcome.attempts, outcome.repeats, not outcome.shortfall)


def _sifted(sharding: Sharding, staging: Path, workers: Workers) -> Iterator[Task]:
    """Workers find the keys of each shard, and these are judged in order, so the first of equal works is kept."""
    seen = SeenKeys()
    (staging.parent / KEYS).mkdir(exist_ok=True)
    for number, (rows, keys) in enumerate(
        workers.map(functools.partial(_keys, sharding, staging), range(len(sharding)))
    ):
        kept = np.ones(len(sharding.numbers_of(number)), bool)
        kept[rows] = seen.admit(keys)
        yield Task(number, kept)


def _keys(sharding: Sharding, staging: Path, number: int) -> tuple[Ints, Keys]:
    """The rows of a shard that were found, and their keys. Those of a whole shard are kept for a resumed run."""
    numbers, stored = sharding.numbers_of(number), staging.parent / KEYS / str(number)
    if stored.is_file() and stored.stat().st_size == 8 * len(numbers):
        return np.arange(len(numbers)), np.fromfile(stored, np.uint64)
    keys, found = np.empty(len(numbers), np.uint64), np.zeros(len(numbers), bool)
    for batch in contents(made(sharding.run, numbers), Outcome(), _while(staging.exists)):
        keys[batch.numbers - numbers.start], found[batch.numbers - numbers.start] = keys_of(batch), True
    if found.all():
        with writing_to(stored):
            (staging / stored.name).write_bytes(keys.data)
            (staging / stored.name).replace(stored)
    return np.flatnonzero(found), keys[found]
