"""Transforming works: mirroring, turning, swapping colours, moving lines and changing the canvas."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from stijl.api.files import Works
from stijl.engine.transforming.changes import Change, Values, combinations
from stijl.engine.transforming.recipes import changed
from stijl.files.ids import UniqueIds, with_missing_ids
from stijl.files.workers import in_blocks
from stijl.grammar.batch import Batch
from stijl.grammar.violations import Violation, violations
from stijl.render.drawing import require_canvases

BLOCK = 16_384  # results made at a time


def transform(
    works: Works,
    *,
    mirror: Values = None,
    turn: Values = None,
    swap: Values = None,
    move: Values | Mapping[str, Values] = None,
    canvas: Values = None,
) -> Batch:
    """Each work under every combination of the values, each result with its `parent` and `change`.

    The values are those of `stijl transform`, singly or in lists: `mirror="h"`, `turn=[0, 90]`, `swap="red:blue"`,
    `move="a=-5%,0,+5%"` and `canvas="600x400"`. A move across a neighbouring line raises an error. Results that are
    illegal otherwise are kept, with a warning, and `stijl.check` lists their violations.
    """
    found: list[Violation] = []
    results = Batch.join(transform_batches(works, combinations(mirror, turn, swap, move, canvas), found))
    if found:
        logging.getLogger("stijl").warning(illegal_summary(found))
    return results


def transform_batches(works: Works, changes: Sequence[Change], found: list[Violation]) -> Iterator[Batch]:
    """The results a batch at a time. Their violations are added to `found`."""
    batches = Batch.each(works)
    unique = UniqueIds()
    for block in with_missing_ids(in_blocks(batches, max(1, BLOCK // len(changes))), "work"):
        require_canvases(block)
        results = unique(changed(block, changes))
        found += violations(results)
        yield results


def illegal_summary(found: Sequence[Violation]) -> str:
    count = len({violation.id for violation in found})
    if count == 1:
        return f"{found[0].id} is illegal: {found[0].message}"
    return f"{count:,} results are illegal, the first being {found[0].id}: {found[0].message}"
