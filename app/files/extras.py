"""Measures and scores, for the formats that have room for them beside each work."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from stijl.grammar.batch import Batch
from stijl.grammar.measures import Asked, each_asked, name_of, own_in
from stijl.grammar.rules import Own

if TYPE_CHECKING:
    from stijl.engine.style import Style

ALL = "all"
Wanted = bool | Asked | Iterable[Asked]


@dataclass(frozen=True)
class Extras:
    standard: bool = False  # the columns of `describe`
    measures: tuple[Asked, ...] = ()  # such as "count(red)"
    scores: bool = False
    style: Style | None = None  # whose judge gives the scores, if not the default's
    own: Mapping[str, Own] = field(default_factory=dict)  # the user's measures that those name

    def __bool__(self) -> bool:
        return self.standard or self.scores or bool(self.measures)

    @property
    def expressions(self) -> list[Asked]:
        return [*self.measures, *["score"] * self.scores]

    @property
    def record(self) -> dict[str, Any]:
        return {"measures": [ALL] * self.standard + [*map(name_of, self.measures)], "scores": self.scores}

    def with_measures(self, more: Iterable[Asked]) -> Extras:
        return replace(self, measures=(measures := (*self.measures, *more)), own=own_in(measures))

    def blocks(self, batch: Batch) -> Iterator[tuple[Batch, dict[str, Any]]]:
        """The columns of `describe` but for `meta`, for a block of the works at a time."""
        from stijl.api.describing import measured
        from stijl.engine.style import DEFAULT_STYLE

        return measured(batch, self.expressions, self.style or DEFAULT_STYLE, not self.standard, self.own)

    def columns(self, batch: Batch) -> dict[str, Any]:
        if not self:
            return {}
        from stijl.api.describing import IDENTITIES, joined

        columns = joined(columns for _, columns in self.blocks(batch))
        return {name: column for name, column in columns.items() if name not in IDENTITIES}  # each format has those


def extras_of(measures: Wanted, scores: bool, style: Style | None = None) -> Extras:
    """`measures` is True for the columns of `describe`, or lists expressions, among which "all" stands for those."""
    texts = [ALL] * measures if isinstance(measures, bool) else each_asked(measures)
    return Extras(ALL in texts, tuple(text for text in texts if text != ALL), scores, style, own_in(texts))
