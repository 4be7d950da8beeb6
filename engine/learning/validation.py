"""Cross-validation that keeps each painting's copies and states together, and chooses models inside the folds."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning

from stijl.engine.learning.estimators import new_estimator, predictor_of
from stijl.engine.learning.model import Scaling
from stijl.engine.learning.predictors import Predictor
from stijl.grammar.geometry import Floats, Ints

FOLDS = 5
INNER_FOLDS = 4
ENOUGH_TO_SELECT = 2000  # works


class Candidate(NamedTuple):
    inputs: str  # the name of a matrix
    kind: str


class Examples(NamedTuple):
    inputs: Mapping[str, Floats]  # matrices of [work, feature], by name
    targets: Ints  # each work's class
    groups: Ints  # equal for works that must stay on one side of a split

    @property
    def classes(self) -> int:
        return int(self.targets.max()) + 1


class Fold(NamedTuple):
    repeat: int
    testing: Ints
    errors: Mapping[Candidate, float]  # within its training set

    def choice(self, among: Sequence[Candidate]) -> Candidate:
        return min(among, key=self.errors.__getitem__)


class Outcome(NamedTuple):
    each: Mapping[Candidate, Ints]  # [repeat, work]: what it predicted for the work while that was held out
    folds: list[Fold]

    def selected(self, among: Sequence[Candidate]) -> Ints:
        """The predictions of whichever candidate did best within each training set."""
        predicted = self.each[among[0]].copy()
        for fold in self.folds:
            predicted[fold.repeat, fold.testing] = self.each[fold.choice(among)][fold.repeat, fold.testing]
        return predicted


def deal_folds(targets: Ints, groups: Ints, folds: int, random: np.random.Generator) -> Ints:
    """Each work's fold. Whole groups are dealt out like cards, class by class, a mixed group as its rarest class."""
    _, groups = np.unique(groups, return_inverse=True)
    rarity = np.bincount(targets).argsort(kind="stable").argsort()
    strata = np.full(groups.max() + 1, len(rarity))
    np.minimum.at(strata, groups, rarity[targets])
    return np.asarray(np.lexsort((random.random(len(strata)), strata)).argsort() % folds)[groups]


def train(kind: str, inputs: Floats, targets: Ints, seed: int) -> tuple[Scaling, Predictor]:
    scaling = Scaling.of(inputs)
    with warnings.catch_warnings(), config_context(skip_parameter_validation=True):
        warnings.simplefilter("ignore", ConvergenceWarning)  # the networks stop early by design
        warnings.filterwarnings("ignore", "The number of unique classes")
        return scaling, predictor_of(new_estimator(kind, seed).fit(scaling.apply(inputs), targets))


def held_out(candidate: Candidate, examples: Examples, training: Ints, testing: Ints, seed: int) -> Floats:
    """[testing work, class]: the probabilities from a candidate that saw only the training works."""
    inputs, seen = examples.inputs[candidate.inputs], np.unique(examples.targets[training])
    probabilities = np.zeros((len(testing), examples.classes))
    if len(seen) > 1:
        scaling, predictor = train(candidate.kind, inputs[training], examples.targets[training], seed)
        probabilities[:, seen] = predictor.probabilities(scaling.apply(inputs[testing]))
    else:
        probabilities[:, seen] = 1.0
    return probabilities


def splits(examples: Examples, works: Ints, folds: int, random: np.random.Generator) -> list[tuple[Ints, Ints]]:
    """These works' training and testing sets."""
    dealt = deal_folds(examples.targets[works], examples.groups[works], folds, random)
    return [(works[dealt != fold], works[dealt == fold]) for fold in np.unique(dealt)]


def errors_of(candidates: Sequence[Candidate], examples: Examples, works: Ints, seed: int) -> dict[Candidate, float]:
    """To choose by: each one's cross-validated Brier score on these works, which is steadier than accuracy."""
    if len(candidates) == 1:
        return {candidates[0]: 0.0}
    random = np.random.default_rng(seed)
    inner = splits(examples, random.permutation(works)[:ENOUGH_TO_SELECT], INNER_FOLDS, random)
    truth = np.eye(examples.classes)[examples.targets]

    def brier_score(candidate: Candidate) -> float:
        errors = (
            held_out(candidate, examples, training, testing, seed) - truth[testing] for training, testing in inner
        )
        return float(sum((error**2).sum() for error in errors))

    return {candidate: brier_score(candidate) for candidate in candidates}


def cross_validate(
    candidates: Sequence[Candidate],
    examples: Examples,
    repeats: int,
    seed: int,
    folds: int = FOLDS,
    advance: Callable[[int], object] = int,
) -> Outcome:
    """Repeated, stratified, grouped and nested. `advance` is told of each finished fold."""
    random, works = np.random.default_rng(seed), np.arange(len(examples.targets))
    each = {candidate: np.empty((repeats, len(works)), np.int64) for candidate in candidates}
    outcome = Outcome(each, [])
    for repeat in range(repeats):
        for training, testing in splits(examples, works, folds, random):
            fold_seed = int(random.integers(2**32))
            for candidate in candidates:
                each[candidate][repeat, testing] = held_out(candidate, examples, training, testing, fold_seed).argmax(1)
            outcome.folds.append(Fold(repeat, testing, errors_of(candidates, examples, training, fold_seed)))
            advance(1)
    return outcome


def mean_and_spread(accuracies: Sequence[float]) -> dict[str, float]:
    """The mean over repeats, and the standard deviation between them."""
    return {"accuracy": float(np.mean(accuracies)), "spread": float(np.std(accuracies, ddof=len(accuracies) > 1))}


def accuracy_of(predicted: Ints, targets: Ints) -> dict[str, float]:
    return mean_and_spread((predicted == targets).mean(axis=1))


def confusion_of(predicted: Ints, examples: Examples) -> Floats:
    """[true class, predicted class]: works, on average over the repeats."""
    counts = np.zeros((examples.classes, examples.classes))
    np.add.at(counts, (examples.targets, predicted), 1)
    return counts / len(predicted)


def majority_of(targets: Ints) -> float:
    return float(np.bincount(targets).max() / len(targets))


def results_of(predicted: Ints, examples: Examples) -> dict[str, Any]:
    """Plain numbers. The balanced accuracy is the mean of each class's own."""
    confusion = confusion_of(predicted, examples)
    return {
        **accuracy_of(predicted, examples.targets),
        "balanced_accuracy": float((confusion.diagonal() / confusion.sum(axis=1)).mean()),
        "majority": majority_of(examples.targets),
        "confusion": confusion.tolist(),
    }
