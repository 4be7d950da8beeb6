"""A style's judge, ready to use: the ratio that the search accepts works by, and the score."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from stijl.engine.judge.forest import PER_UNIT, Forest, Levels, levels, read_forest, store_forest
from stijl.engine.measures.feature_names import FEATURES
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats, Ints

VERSION = 2
OWN_PART = 0.1  # of the fakes that a score sets a work against, these are the style's own; the rest are foils
_COUNTED = [list(FEATURES).index(name) for name in ("vertical", "horizontal", "red", "yellow", "blue")]
_MULTIPLES = np.array([1, 2, 3, 4, 1])


class Ratio(NamedTuple):
    """The log of how much likelier a work is among real paintings than among some fakes."""

    forests: Sequence[Forest]  # one for each panel
    intercept: float

    def of(self, works: Levels) -> Floats:
        return self._by_panel(Forest.total, works, np.empty(len(works))) + self.intercept

    def credits(self, works: Levels) -> Floats:
        return self._by_panel(Forest.credits, works, np.empty(works.shape))

    def _by_panel(self, ask: Callable[[Forest, Levels], Floats], works: Levels, answers: Floats) -> Floats:
        panels = panel_of(works, len(self.forests))
        for panel, forest in enumerate(self.forests):
            rows = np.flatnonzero(panels == panel)
            answers[rows] = ask(forest, works[rows])
        return answers

    def stored(self) -> dict[str, Any]:
        return {"intercept": round(self.intercept, 4), "panels": [store_forest(forest) for forest in self.forests]}

    @staticmethod
    def read(stored: Mapping[str, Any], columns: Ints) -> "Ratio":
        panels = stored.get("panels") or [stored]  # version 1 has one forest
        return Ratio([read_forest(each, columns) for each in panels], finite(stored["intercept"]))


def panel_of(works: Levels, panels: int) -> Ints:
    """Which forest judges each work. It follows from counts, so a copy or a photograph gets the same one."""
    return np.asarray(works[:, _COUNTED] // PER_UNIT @ _MULTIPLES % panels, np.int64)


def score_from(against_foils: Floats, against_own: Floats) -> Floats:
    """The chance that a work is real, at even odds against the mixture of fakes, from its log ratio to each kind."""
    log_fake = np.logaddexp(np.log1p(-OWN_PART) - against_foils, np.log(OWN_PART) - against_own)
    return np.asarray(np.exp(-np.logaddexp(0.0, log_fake)))


class Filter:
    """Safe to call from several threads. A work's values never depend on what else is in its batch."""

    def __init__(self, judge: Mapping[str, Any]) -> None:
        with reading(judge) as columns:
            self.against_own = Ratio.read(judge["against_own"], columns)
            self.against_foils = Ratio.read(judge["against_foils"], columns)
            self.proportions = read_forest(judge["proportions"], columns)
            self.log_ceiling = finite(judge["log_ceiling"])

    def log_ratio(self, batch: Batch) -> Floats:
        """Accepting with min(1, ratio / ceiling) moves faux works towards real ones, and keeps each period's part."""
        if not any(forest.value.any() for forest in (*self.against_own.forests, self.proportions)):
            return np.full(len(batch), self.against_own.intercept)  # the folds found no fault in the model
        works = levels(batch)
        return self.against_own.of(works) + self.proportions.total(works)

    def score(self, batch: Batch) -> Floats:
        """How like the style each work is, from 0 to 1."""
        return self.score_levels(levels(batch))

    def score_levels(self, works: Levels) -> Floats:
        return score_from(self.against_foils.of(works), self.against_own.of(works))


def finite(number: Any) -> float:
    return float(np.asarray_chkfinite(float(number)))


@contextlib.contextmanager
def reading(judge: Mapping[str, Any]) -> Iterator[Ints]:
    """Gives the columns of a stored judge's features, and turns any fault in its data into one clear error."""
    try:
        if judge["version"] > VERSION:
            raise StijlError(
                f"this style's judge has format version {judge['version']}, which is newer", "upgrade Stijl"
            )
        columns = {name: column for column, name in enumerate(FEATURES)}
        yield np.array([columns[name] for name in judge["features"]], np.int64)
    except (LookupError, ValueError, TypeError, OverflowError, AttributeError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise StijlError(f"this style's judge is damaged: {cause}", "make the style again with 'stijl fit'") from None
