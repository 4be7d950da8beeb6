"""Scoring works: how like a style they are, why, and when they were likely begun."""

import math
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from stijl.api.describing import Columns, blocks_of, identities, joined, whole_numbers
from stijl.api.files import Works
from stijl.api.likelihood import most_surprising
from stijl.api.portraits import heading
from stijl.api.rules import StyleLike
from stijl.engine.judge.dating import Dating
from stijl.engine.judge.forest import Levels, levels
from stijl.engine.judge.verdicts import LIKE, Judge, departures
from stijl.engine.style import DEFAULT_STYLE, Style, load_style
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.legality import is_legal

if TYPE_CHECKING:
    from stijl.engine.learning.model import Model

CAVEAT = "This judges composition alone. It cannot authenticate a painting."
BANDS = ((LIKE, "like"), (0.5, "somewhat like"), (0.2, "not much like"), (0.0, "unlike"))
LATEST_YEAR = 9999


class Scores(dict[str, Any]):
    """Columns with a row per work, as `describe` gives them. Printing shows each work's verdict in words."""

    def __init__(self, columns: Columns, style: str) -> None:
        super().__init__(columns)
        self.style = style

    def __str__(self) -> str:
        return "\n\n".join([*(self.verdict(row) for row in range(len(self["id"]))), CAVEAT])

    def row(self, row: int) -> dict[str, Any]:
        return {name: column[row : row + 1].tolist()[0] for name, column in self.items()}

    def verdict(self, row: int) -> str:
        facts = self.facts(row)
        lines = (f"  {'' if i else name:<9}{fact}" for name, listed in facts.items() for i, fact in enumerate(listed))
        return "\n".join([heading(self["id"][row], self["title"][row], None), *lines])

    def facts(self, row: int) -> dict[str, list[str]]:
        """One work's results in words, by topic."""
        work = self.row(row)
        if work.get("unjudged"):
            return {"score": [f"not judged: {work['unjudged']}"], "log_prob": []}
        band = next(words for least, words in BANDS if work["score"] >= least)
        facts = {
            "score": [
                f"{work['score']:.2f}: {band} the style '{self.style}', above {work['rank']:.0%} of its paintings"
            ],
            "for": work.get("for", []),
            "against": work.get("against", []),
            "log_prob": [] if math.isnan(work["log_prob"]) else [f"{work['log_prob']:.1f}"],
            "rare": work.get("surprises", []),
        }
        if work["begun"] is not None:
            date = f"likely begun in {work['begun']} ({work['earliest']} to {work['latest']})"
            facts["date"] = [date if work["score"] >= 0.5 else f"{date}, if it is of this style at all"]
        if work["typical"] is not None:
            typical = f"{'typical' if work['typical'] else 'untypical'} of {work['year']}"
            facts["year"] = [typical, *work.get("departures", [])]
        elif work["year"] is not None:
            facts["year"] = [f"not judged for {work['year']}: the style was not fitted on works of several years"]
        return facts


def score(
    works: Works,
    year: int | None = None,
    style: StyleLike = DEFAULT_STYLE,
    model: "Model | str | os.PathLike[str] | None" = None,
    explain: bool = True,
) -> Columns:
    """How like the style each work is (`score`, 0 to 1), when it was likely `begun`, and if its year is `typical`.

    `log_prob` is as `stijl.log_prob` gives it. `year` stands in for the works' own. `explain` adds the reasons and
    the `surprises` in words, which take most of the time. With `model`, a classifier from `train` is applied instead.
    This judges composition, and cannot authenticate.
    """
    columns = joined(score_blocks(works, year, style, model, explain))
    return columns if model else Scores(columns, load_style(style).name)


def score_blocks(
    works: Works, year: int | None, style: StyleLike, model: "Model | str | os.PathLike[str] | None", explain: bool
) -> Iterator[Columns]:
    """The same table a block of rows at a time, in bounded memory."""
    if year is not None and not 0 < year <= LATEST_YEAR:
        raise StijlError(f"{year} is not a year", "write it in full, as in 1926")
    if model:
        from stijl.engine.learning.model import load_model

        if year is not None:
            raise StijlError("a model gives classes, and does not judge a year", "leave out the year or the model")
        classifier = load_model(model)
        return (_classified(batch, classifier) for batch in blocks_of(works))
    judging = load_style(style)
    judge = Judge(judging)
    return (_scored(batch, judging, judge, year, explain) for batch in blocks_of(works))


def _scored(batch: Batch, style: Style, judge: Judge, year: int | None, explain: bool) -> Columns:
    """The row of a work that the style cannot make is blank, and `unjudged` says why."""
    columns = judged(batch, judge, year, explain) | _likelihoods(batch, style, explain)
    columns["unjudged"], rows = np.full(len(batch), "", object), np.flatnonzero(~style.can_make(batch))
    if len(rows):
        traits = np.column_stack([*batch.traits.values()])[rows]
        _, firsts, kinds = np.unique(traits, axis=0, return_index=True, return_inverse=True)
        columns["unjudged"][rows] = np.array([style.why_not(batch[row]) for row in rows[firsts]], object)[kinds]
        blanks = {
            "score": np.nan,
            "rank": np.nan,
            **dict.fromkeys(("begun", "earliest", "latest", "typical"), np.ma.masked),
        }
        blanks |= {name: _lists([[]] * len(rows)) for name in ("for", "against", "departures") if explain}
        for name, blank in blanks.items():
            columns[name][rows] = blank
    return columns


def _classified(batch: Batch, model: "Model") -> Columns:
    probabilities = model.probabilities(batch)
    return {
        **identities(batch),
        "legal": is_legal(batch),
        f"predicted_{model.label}": np.array(model.classes, object)[probabilities.argmax(axis=1)],
        **{f"p_{name}": column for name, column in zip(model.classes, probabilities.T, strict=True)},
    }


def judged(batch: Batch, judge: Judge, year: int | None, explain: bool) -> Columns:
    """The columns that need no likelihood, which takes far longer."""
    works, columns = levels(batch), identities(batch)
    if year is not None:
        columns["year"] = whole_numbers(np.full(len(batch), year))
    scores = judge.filter.score_levels(works)
    columns |= {"legal": is_legal(batch), "score": scores, "rank": judge.rank(scores)}
    columns |= _dated(judge.dating, works, columns["year"])
    if explain:
        reasons = judge.reasons(works)
        columns["for"], columns["against"] = _lists([r.pro for r in reasons]), _lists([r.contra for r in reasons])
        columns["departures"] = _departures(judge.dating, works, columns)
    return columns


def _likelihoods(batch: Batch, style: Style, explain: bool) -> Columns:
    """`log_prob` is NaN where a work has no density in the style."""
    has_likelihood = style.model == "ordered"
    logs = style.likelihood.log_prob(batch) if has_likelihood else np.full(len(batch), np.nan)
    columns = {"log_prob": np.where(np.isfinite(logs), logs, np.nan)}
    if explain:
        terms = style.likelihood.terms(batch) if has_likelihood else [[]] * len(batch)
        rarest = map(most_surprising, terms, batch.geometry.canvas.tolist())
        columns["surprises"] = _lists([list(map(str, surprises)) for surprises in rarest])
    return columns


def _dated(dating: Dating | None, works: Levels, years: Any) -> Columns:
    dates = dating.dates(works) if dating else np.full((3, len(works)), np.nan)
    typical = np.ma.array(np.zeros(len(works), np.bool_), mask=True)
    if dating and (known := ~np.ma.getmaskarray(years)).any():
        typical[known] = dating.is_typical(works[known], years.data[known])
    return {**dict(zip(("begun", "earliest", "latest"), map(whole_numbers, dates), strict=True)), "typical": typical}


def _departures(dating: Dating | None, works: Levels, columns: Columns) -> Any:
    """Why each untypical work is so."""
    found: list[list[str]] = [[] for _ in works]
    if dating:
        rows = np.flatnonzero(~columns["typical"].filled(True))
        years = columns["year"].data[rows]
        for row, covered, facts in zip(rows, dating.covers(years), departures(dating, works[rows], years), strict=True):
            found[row] = facts if covered else [f"the style's paintings date from {dating.first} to {dating.last}"]
    return _lists(found)


def _lists(lists: list[list[str]]) -> Any:
    return np.fromiter(lists, object, len(lists))
