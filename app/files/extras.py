"""Measures and scores, for the formats that have room for them beside each work."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from stijl.grammar.batch import Batch

if TYPE_CHECKING:
    from stijl.engine.style import Style

ALL = "all"
IDENTITIES = ("id", "title", "year", "parent", "change")  # columns of `describe` that each format has anyway


@dataclass(frozen=True)
class Extras:
    standard: bool = False  # the columns of `describe`
    measures: tuple[str, ...] = ()  # expressions, such as "count(red)"
    scores: bool = False
    style: Style | None = None  # whose judge gives the scores, if not the default's

    def __bool__(self) -> bool:
        return self.standard or self.scores or bool(self.measures)

    @property
    def expressions(self) -> list[str]:
        return [*self.measures, *["score"] * self.scores]

    @property
    def record(self) -> dict[str, Any]:
        return {"measures": [ALL] * self.standard + [*self.measures], "scores": self.scores}

    def columns(self, batch: Batch) -> dict[str, Any]:
        if not self:
            return {}
        from stijl.api.describing import joined, measured
        from stijl.engine.style import DEFAULT_STYLE

        blocks = measured(batch, self.expressions, self.style or DEFAULT_STYLE, only=not self.standard)
        columns = joined(columns for _, columns in blocks)
        return {name: column for name, column in columns.items() if name not in IDENTITIES}


def extras_of(measures: bool | Iterable[str], scores: bool, style: Style | None = None) -> Extras:
    """`measures` is True for the columns of `describe`, or lists expressions, among which "all" stands for those."""
    texts = [ALL] * measures if isinstance(measures, bool) else [measures] if isinstance(measures, str) else [*measures]
    return Extras(ALL in texts, tuple(text for text in texts if text != ALL), scores, style)
