"""Transforming works: mirroring, turning, swapping colours, moving or jittering lines, and changing the canvas."""

import logging
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from stijl.api.files import Works
from stijl.engine.transforming.changes import Change, Values, combinations, items_of
from stijl.engine.transforming.jitter import Amount, Jitter, jittered
from stijl.engine.transforming.recipes import changed
from stijl.files.ids import UniqueIds, with_missing_ids
from stijl.files.workers import in_blocks
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.violations import Violation, violations
from stijl.render.drawing import require_canvases

BLOCK = 16_384  # results made at a time
MAX_VARIANTS = 1_000_000


def transform(
    works: Works,
    *,
    mirror: Values = None,
    turn: Values = None,
    swap: Values = None,
    move: Values | Mapping[str, Values] = None,
    canvas: Values = None,
    jitter: Values = None,
    n: int | None = None,
    seed: int | None = None,
    one_line: bool = False,
) -> Batch:
    """Each work under every combination of the values, each result with its `parent` and `change`.

    The values are those of `stijl transform`, singly or in lists: `mirror="h"`, `turn=[0, 90]`, `swap="red:blue"`,
    `move="a=-5%,0,+5%"` and `canvas="600x400"`. A move across a neighbouring line raises an error. Results that are
    illegal otherwise are kept, with a warning, and `stijl.check` lists their violations.

    `jitter="5%"` first makes `n` legal variants of each work, with every line moved at random by up to so much, or
    with `one_line` each in turn. Their `meta` has the `moves`, and their mean as `displacement`.
    """
    found: list[Violation] = []
    asked = changes_and_jitter(mirror, turn, swap, move, canvas, jitter, n, seed, one_line)
    results = Batch.join(transform_batches(works, asked[0], found, asked[1]))
    if found:
        logging.getLogger("stijl").warning(illegal_summary(found))
    return results


def changes_and_jitter(
    mirror: Values,
    turn: Values,
    swap: Values,
    move: Values | Mapping[str, Values],
    canvas: Values,
    jitter: Values,
    n: int | None,
    seed: int | None,
    one_line: bool,
) -> tuple[list[Change], Jitter | None]:
    if not (amounts := list(dict.fromkeys(map(Amount.read, items_of(jitter))))):
        if n is not None or seed is not None or one_line:
            raise StijlError("-n, --seed and --one-line have no effect without --jitter", "add --jitter 5%")
        return combinations(mirror, turn, swap, move, canvas), None
    if move:
        raise StijlError("lines cannot be both moved and jittered at once", "move them first, and jitter the result")
    if not (0 < (n := 1 if n is None else n) <= MAX_VARIANTS and 0 <= (seed or 0) < 2**63):
        raise StijlError(f"-n must be from 1 to {MAX_VARIANTS:,}, and the seed a whole number from 0")
    changes = combinations(mirror, turn, swap, None, canvas) if any(map(items_of, (mirror, turn, swap, canvas))) else []
    return changes, Jitter(amounts, n, secrets.randbelow(10**9) if seed is None else seed, one_line)


def transform_batches(
    works: Works, changes: Sequence[Change], found: list[Violation], jitter: Jitter | None = None
) -> Iterator[Batch]:
    """The results a batch at a time. Their violations are added to `found`."""
    unique, room = UniqueIds(), max(1, BLOCK // max(len(changes), 1))
    size = max(1, room // jitter.variants) if jitter else room
    for block in with_missing_ids(in_blocks(Batch.each(works), size), "work"):
        require_canvases(block)
        for results in map(unique, _variants(block, jitter, changes, room) if jitter else [changed(block, changes)]):
            found += violations(results)
            yield results


def _variants(block: Batch, jitter: Jitter, changes: Sequence[Change], room: int) -> Iterator[Batch]:
    for first in range(0, jitter.variants, room):
        variants = jittered(block, jitter, range(first, min(first + room, jitter.variants)))
        if still := [info.id for info in variants.infos if info.meta["moves"] == "none"]:
            who = f"{still[0]} and {len(still) - 1:,} more" if still[1:] else still[0]
            logging.getLogger("stijl").warning(f"No line moved in {who}, for lack of room.")
        if not changes:
            yield variants
            continue
        results, sources = changed(variants, changes), (info for info in variants.infos for _ in changes)
        infos = [
            replace(info, parent=source.parent, change=f"{source.change}, {info.change}".removesuffix(", none"))
            for info, source in zip(results.infos, sources, strict=True)
        ]
        yield replace(results, infos=infos)


def illegal_summary(found: Sequence[Violation]) -> str:
    count = len({violation.id for violation in found})
    if count == 1:
        return f"{found[0].id} is illegal: {found[0].message}"
    return f"{count:,} results are illegal, the first being {found[0].id}: {found[0].message}"
