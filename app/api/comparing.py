"""Comparing two works, and finding the nearest in a collection."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from stijl.api.files import Works
from stijl.engine.comparing.likeness import VIEWS, Outlines, Templates
from stijl.files.workers import in_blocks
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.geometry import Floats
from stijl.render.drawing import Drawing, require_canvases

if TYPE_CHECKING:
    from stijl.engine.comparing.comparison import Comparison

BLOCK = 16_384  # works searched at a time
MAX_TOP = 10_000


def compare(a: Works, b: Works, *, tolerance: float | None = None, as_is: bool = False) -> Comparison:
    """The edits that lead from one work to another, whatever their scale, and the measures that differ.

    Shifts within `tolerance`, a share of the side, are left out. By default that is 0 for a work and an edited copy,
    and 0.02 for works that were measured apart. If B is clearly a mirrored or turned A, then A is compared that way,
    unless `as_is` forbids it.
    """
    from stijl.engine.comparing.comparison import compared

    if tolerance is not None and not 0 <= tolerance < 1:
        raise StijlError(f"the tolerance must lie between 0% and 100% of the side, not {100 * tolerance:g}%")
    return compared(_only(a, "A"), _only(b, "B"), tolerance, as_is)


def draw_comparison(
    comparison: Comparison, format: str = "png", drawing: Drawing | None = None, **settings: Any
) -> bytes:
    """Both works and a numbered diagram of the edits, as PNG, SVG or PDF. `size`, `dpi` and `palette` apply."""
    from stijl.render.comparison import comparison_page
    from stijl.render.pictures import draw_diagram

    page = functools.partial(comparison_page, comparison.a, comparison.b, comparison.edits, comparison.caveat)
    return draw_diagram(page, "a comparison", format, replace(drawing or Drawing(), **settings))


@dataclass(frozen=True, repr=False)
class Ranking:
    """The nearest works first. Each of `views` says how the work sought is mirrored or turned to be nearest."""

    sought: Composition
    works: Batch
    distances: Floats
    views: list[str]

    @property
    def ids(self) -> list[str]:
        return self.works.ids

    def table(self) -> dict[str, Any]:
        infos = [work.info for work in self.works]
        return {
            "rank": list(range(1, len(self) + 1)),
            "id": self.ids,
            "distance": self.distances.round(6),
            "view": self.views,
            "year": [info.year for info in infos],
            "title": [info.title for info in infos],
        }

    def captioned(self) -> Batch:
        """The work sought and then the others, with their distances for a contact sheet to show."""
        notes = [f"{distance:.2f} {view}".strip() for distance, view in zip(self.distances, self.views, strict=True)]
        works = (work.with_info(change=note) for work, note in zip(self.works, notes, strict=True))
        return Batch.join([self.sought.with_info(change="sought"), *works])

    def __len__(self) -> int:
        return len(self.works)

    def __repr__(self) -> str:
        rows = zip(self.distances, self.ids, self.views, strict=True)
        return "\n".join(f"{distance:.3f}  {id}  {view}".rstrip() for distance, id, view in rows)


def nearest(work: Works, collection: Works, top: int = 10, *, as_is: bool = False) -> Ranking:
    """The `top` works of a collection that are most like one work, mirrored or turned too, unless `as_is`.

    The collection may be a stream of batches, such as `stijl.read_batches` gives, and is never held whole.
    """
    if not 0 < top <= MAX_TOP:
        raise LimitError(f"between 1 and {MAX_TOP:,} nearest works can be listed, not {top:,}")
    sought = _only(work, "A")
    template = Templates(sought.batch.geometry)[0]
    best, distances, views = Batch.join([]), np.zeros(0), np.zeros(0, np.int64)
    for block in in_blocks(Batch.each(collection), BLOCK):
        by_view = template.distances(Outlines(block.geometry))[: 1 if as_is else None]
        least = by_view.min(axis=0)
        rows = np.flatnonzero(least < (distances[-1] if len(best) == top else np.inf))
        rows = rows[np.argsort(least[rows], kind="stable")[:top]]
        distances, views = np.append(distances, least[rows]), np.append(views, by_view[:, rows].argmin(axis=0))
        kept = np.argsort(distances, kind="stable")[:top]
        best, distances, views = Batch.join([best, block[rows]])[kept], distances[kept], views[kept]
    return Ranking(sought, best, distances, [", ".join(VIEWS[view].steps()) for view in views])


def _only(works: Works, letter: str) -> Composition:
    batch = Batch.join(works)
    if len(batch) != 1:
        hint = f"pick one by its id, such as '{batch.ids[0]}'" if len(batch) else ""
        raise StijlError(f"{letter} must be one work, but holds {len(batch):,}", hint)
    require_canvases(batch)
    return batch[0]
