"""All that a style's judge can say of works: score, rank, date and typicality, with the reasons in plain words."""

from typing import NamedTuple

import numpy as np

from stijl.engine.judge.dating import Dating
from stijl.engine.judge.filter import reading
from stijl.engine.judge.forest import PER_UNIT, Levels
from stijl.engine.measures.feature_names import FEATURES, SEEN, has_meaning
from stijl.engine.style import Style
from stijl.grammar.geometry import Bools, Floats, Ints
from stijl.grammar.measures import in_rules

LIKE = 0.75  # the score from which a work is like the style
MOST_REASONS = 3
LEAST_CREDIT = 0.15  # to the log odds
LEAST_DEVIATION = 2.0
_FEATURES = list(FEATURES.values())


class Reasons(NamedTuple):
    pro: list[str]
    contra: list[str]


class Judge:
    def __init__(self, style: Style) -> None:
        self.filter, judge = style.filter, style.judge or {}
        with reading(judge) as columns:
            self.dating = Dating.read(judge["dating"], columns) if judge["dating"] else None
            self.real_scores = np.sort(np.asarray_chkfinite(judge["real_scores"], np.float64).reshape(-1))
            self.ranks = np.arange(len(self.real_scores)) / (len(self.real_scores) - 1.0)
            if len(self.ranks) < 2:
                raise ValueError("it lacks the scores of its paintings")
            self.usual = np.zeros((2, len(FEATURES)))
            self.usual[:, columns] = np.asarray_chkfinite(judge["usual"], np.float64)

    def rank(self, scores: Floats) -> Floats:
        """The share of the style's own paintings that scored lower, each while held out."""
        return np.asarray(np.interp(scores, self.real_scores, self.ranks))

    def is_unusual(self, works: Levels) -> Bools:
        """[work, feature]: outside the range that holds nine in ten of the style's paintings."""
        return np.asarray((works < self.usual[0]) | (works > self.usual[1]))

    def reasons(self, works: Levels) -> list[Reasons]:
        """For each work, the features that moved its score most, each way."""
        credits = self.filter.against_foils.credits(works) + self.filter.against_own.credits(works)
        credits *= has_meaning(works / PER_UNIT)
        unusual = self.is_unusual(works)
        pro = _strongest(np.where(unusual, 0.0, credits), LEAST_CREDIT)
        # What is odd only beside the rest is hard to see, so it comes last, and only to explain a low score.
        worth_saying = (credits < -LEAST_CREDIT) & (unusual | (self.filter.score_levels(works) < LIKE)[:, None])
        contra = _strongest(np.where(worth_saying, unusual - credits, 0.0), LEAST_CREDIT)
        return [
            Reasons(
                [self._against_usual(feature, work[feature], "") for feature in best],
                [self._against_usual(f, work[f], "" if outside[f] else ", but seldom with the rest") for f in worst],
            )
            for work, outside, best, worst in zip(works, unusual, pro, contra, strict=True)
        ]

    def _against_usual(self, feature: int, level: float, remark: str) -> str:
        low, high = (_shown(feature, bound) for bound in self.usual[:, feature])
        usual = low if low == high else f"{low} to {high}"
        return _cited(feature, level, f"usually {usual}{remark}")


def departures(dating: Dating, works: Levels, years: Ints) -> list[list[str]]:
    """For each work, where it departs most from the paintings of about its year."""
    found = []
    furthest = _strongest(
        np.abs(dating.deviations(works, years)) * has_meaning(works / PER_UNIT)[:, dating.columns], LEAST_DEVIATION
    )
    for work, means, places in zip(works, dating.means[dating.profile_for(years)], furthest, strict=True):
        facts = ((f, work[f], mean**2) for f, mean in zip(dating.columns[places], means[places], strict=True))
        found.append([_cited(f, own, f"then about {_shown(f, then)}") for f, own, then in facts])
    return found


def _strongest(strengths: Floats, least: float) -> list[list[int]]:
    best = np.argsort(-strengths, axis=1, kind="stable")[:, :MOST_REASONS]
    strong = np.take_along_axis(strengths, best, axis=1) >= least
    return [row[kept].tolist() for row, kept in zip(best, strong, strict=True)]


def _cited(feature: int, level: float, beside: str) -> str:
    """With the name that a rule would use."""
    return f"{_FEATURES[feature].words}: {_shown(feature, level)} ({beside}) [{in_rules(SEEN[feature])}]"


def _shown(feature: int, level: float) -> str:
    return format(level / PER_UNIT, _FEATURES[feature].shown)
