"""Classifiers for any label in the works' metadata."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from stijl import datasets
from stijl.engine.learning.features import DEFAULT_FEATURES, feature_matrix, feature_names
from stijl.engine.learning.labels import labels_of
from stijl.engine.learning.model import Model, load_model
from stijl.engine.learning.predictors import PREDICTORS
from stijl.engine.learning.remainders import Encoding
from stijl.files.atomic import PathLike, write_whole
from stijl.files.progress import progress
from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError, StijlError, nearest_hint
from stijl.grammar.geometry import Ints
from stijl.grammar.violations import require_legal

__all__ = ["Model", "load_model", "train"]

BEST = "best"
MAX_CLASSES = 100
MANY_WORKS = 1000  # past this, one round of cross-validation is steady enough


def train(
    works: Batch,
    label: str | Sequence[str],
    features: str | Iterable[str] = DEFAULT_FEATURES,
    model: str = BEST,
    *,
    encode: bool = False,
    moduli: Sequence[int] | None = None,
    folds: int = 5,
    repeats: int | None = None,
    seed: int = 0,
    out: PathLike | None = None,
) -> Model:
    """A classifier of legal works, trained on them all, with its cross-validated results in `.validation`.

    `label` is a metadata field, or a list with each work's class. `model` is tree, forest, mlp, rbf or pnn, or `best`
    to choose among them. `encode` packs the features, which must be counts, into two Chinese-remainder inputs.
    """
    kinds, names = _kinds(model), feature_names(features)
    repeats = (3 if len(works) <= MANY_WORKS else 1) if repeats is None else repeats
    if folds < 2 or repeats < 1 or seed < 0:
        raise StijlError("cross-validation needs at least 2 folds and 1 repeat, and a seed of 0 or more")
    field, labels = (label, labels_of(works, label)) if isinstance(label, str) else ("label", [*map(str, label)])
    if len(labels) != len(works):
        raise StijlError(f"there are {len(labels):,} labels for {len(works):,} works")
    require_legal(works)
    groups = datasets.groups(works)
    classes, targets = _classes(field, labels, groups)
    encoding = Encoding.of(len(names), moduli) if encode or moduli else None
    inputs = feature_matrix(works, names)
    inputs = encoding.inputs(inputs, names) if encoding else inputs

    from stijl.engine.learning import validation  # loads scikit-learn

    examples = validation.Examples({field: inputs}, targets, groups)
    candidates = [validation.Candidate(field, kind) for kind in kinds]
    folds = min(folds, len(np.unique(groups)))
    with progress("Cross-validating", folds * repeats) as advance:
        outcome = validation.cross_validate(candidates, examples, repeats, seed, folds, advance)
    results: dict[str, Any] = {
        "works": len(works),
        "folds": folds,
        "repeats": repeats,
        "seed": seed,
        **validation.results_of(outcome.selected(candidates), examples),
        "models": {kind: validation.accuracy_of(predicted, targets) for (_, kind), predicted in outcome.each.items()},
    }
    seed %= 2**32
    errors = validation.errors_of(candidates, examples, np.arange(len(works)), seed)
    kind = min(errors, key=errors.__getitem__).kind
    trained = Model(field, classes, names, encoding, kind, *validation.train(kind, inputs, targets, seed), results)
    if out is not None:
        write_whole(out, trained.to_json())
    return trained


def _kinds(model: str) -> list[str]:
    if model.lower() not in (BEST, *PREDICTORS):
        raise StijlError(f"there is no model '{model}'", nearest_hint(model, [BEST, *PREDICTORS]))
    return [kind for kind in PREDICTORS if model.lower() in (BEST, kind)]


def _classes(field: str, labels: Sequence[str], groups: Ints) -> tuple[tuple[str, ...], Ints]:
    classes = {name: number for number, name in enumerate(sorted(set(labels)))}
    if len(classes) < 2:
        found = f"only one class: every work's {field} is '{labels[0]}'" if labels else "no work to train on"
        raise StijlError(f"there is {found}", "a classifier needs works of at least two classes")
    if len(classes) > MAX_CLASSES:
        raise LimitError(f"the label '{field}' has {len(classes):,} classes; the limit is {MAX_CLASSES}")
    paintings = Counter(name for name, _ in set(zip(labels, groups.tolist(), strict=True)))
    if sum(count > 1 for count in paintings.values()) < 2:
        raise StijlError(
            f"too few works to cross-validate '{field}': two classes need at least two different works each",
            "copies, states and variations of one work count as one",
        )
    return tuple(classes), np.array([classes[name] for name in labels])
