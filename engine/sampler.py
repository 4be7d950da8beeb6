"""What every generative model offers to the search: works as a pure function of tapes."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from stijl.engine.tape import Tapes
from stijl.grammar.batch import NamedPoints
from stijl.grammar.geometry import Bools, Floats, Geometry
from stijl.grammar.words import COLORS

MAX_LINES = 24  # of each direction, in a generated work
MAX_AREAS = 24  # of each colour but white, in a generated work


class Narrowing(NamedTuple):
    """The counts that a sketch's rules leave possible. A sampler may leave out any work that has others."""

    lines: Bools  # [vertical lines, horizontal lines], each up to MAX_LINES
    areas: Bools  # [colour, its areas], up to MAX_AREAS; white's row is all true


ANY_COUNTS = Narrowing(np.ones((MAX_LINES + 1,) * 2, np.bool_), np.ones((len(COLORS), MAX_AREAS + 1), np.bool_))


class Drawn(NamedTuple):
    """One attempt for each tape.

    `weights` is 0 where the attempt failed, and that row of `geometry` is then a mere placeholder. Elsewhere the work
    is legal and keeps every pin, and its weight, at most 1, is the probability that narrowing kept on the way to it.
    """

    geometry: Geometry
    weights: Floats
    named: Mapping[str, NamedPoints]


class Sampler(Protocol):
    """A style's model, set up for one sketch, or none. It is safe to call from several threads."""

    @property
    def stages(self) -> Mapping[str, range]:
        """The tape slots that each stage reads. Together they run from 0, without holes."""

    def sample(self, tapes: Tapes, narrowing: Narrowing | None = None) -> Drawn:
        """With no narrowing, an attempt that meets a dead end may start afresh, from the tape's key alone."""


@runtime_checkable
class Tiltable(Sampler, Protocol):
    """A sampler whose choices a search can lean on. A tilt multiplies the odds of each slot's options."""

    def tilted(self, tilt: Floats) -> "Tiltable":
        """The same sampler with this tilt. An attempt's weight undoes it, and so may be above 1."""

    def picks(self, tapes: Tapes, narrowing: Narrowing) -> tuple[Floats, Floats]:
        """[slot, option]: how often these attempts pick each, and how often they were expected to."""
