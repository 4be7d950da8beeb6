"""What is known of a work besides its geometry."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stijl.grammar.errors import Place


class GridPoint(NamedTuple):
    axis: int
    position: float


class Source(NamedTuple):
    """Where a work, and each of its pieces and paints in order, stands in its file. Insets follow the paints."""

    work: Place
    pieces: Sequence[Place] = ()
    paints: Sequence[Place] = ()
    grid: tuple[float, float] | None = None  # the module, by axis, that its statement gives to an editor


class Comments(NamedTuple):
    """Remarks for the language to write beside a work, and beside its pieces and paints by number."""

    work: str = ""
    pieces: Mapping[int, str] = {}
    paints: Mapping[int, str] = {}


@dataclass(frozen=True)
class Info:
    id: str = ""
    title: str = ""
    year: int | None = None  # begun
    finished: int | None = None
    state: str = ""  # "earlier" for an earlier state of a painting
    unit: str = ""  # "mm", "cm", "in" or none
    parent: str = ""
    change: str = ""
    palette: Mapping[str, int] = field(default_factory=dict)  # a colour's name, or "lines", to its shade
    meta: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, GridPoint] = field(default_factory=dict, compare=False)
    source: Source | None = field(default=None, compare=False)
    comments: Comments | None = field(default=None, compare=False)

    @property
    def date(self) -> int | None:
        """The year whose style the work has: when it was finished or, if that is not known, begun."""
        return self.finished or self.year
