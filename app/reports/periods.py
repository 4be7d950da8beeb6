"""The 2003 paper's networks, which tell a work's period from its counts of orders."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from stijl import datasets
from stijl.engine.learning import validation
from stijl.engine.learning.features import SETS, feature_matrix
from stijl.engine.learning.labels import PERIODS, labels_of
from stijl.engine.learning.remainders import Encoding
from stijl.reports.markup import Html, finding, paragraph, table, with_spread
from stijl.reports.study import Numbers, Study

TITLE = "Periods"

ENCODED, COUNTS, MEASURES = "2 encoded inputs", "42 counts", "full measures"
NETWORKS = {"mlp": "multilayer perceptron", "rbf": "radial basis functions", "pnn": "probabilistic network"}
MODELS = {**NETWORKS, "forest": "forest of trees"}


def compute(study: Study) -> Numbers:
    works = study.catalogue
    counts, encoding = feature_matrix(works, SETS["orders"]), Encoding.of(len(SETS["orders"]))
    inputs = {ENCODED: encoding.inputs(counts), COUNTS: counts, MEASURES: feature_matrix(works, SETS["measures"])}
    targets = np.array([[*PERIODS].index(label) for label in labels_of(works, "period")])
    examples = validation.Examples(inputs, targets, datasets.groups(works))
    networks = [validation.Candidate(name, kind) for name in inputs for kind in NETWORKS]
    candidates = [*networks, validation.Candidate(MEASURES, "forest")]
    outcome = validation.cross_validate(candidates, examples, study.repeats, study.seed)
    choices = Counter(fold.choice(candidates) for fold in outcome.folds).most_common()
    return {
        "works": dict(zip(PERIODS, np.bincount(targets).tolist(), strict=True)),
        "paper": None,  # its results are not known
        "accuracy": {
            name: {c.kind: validation.accuracy_of(outcome.each[c], targets) for c in candidates if c.inputs == name}
            for name in inputs
        },
        "selected": validation.results_of(outcome.selected(candidates), examples),
        "selected_network": validation.accuracy_of(outcome.selected(networks), targets),
        "choices": {f"{MODELS[kind]} on the {name}": count for (name, kind), count in choices},
        "decodes_exactly": bool(np.array_equal(encoding.decode(encoding.encode(counts)), counts)),
    }


def headline(numbers: Numbers) -> str:
    selected, encoded = numbers["selected"], max(row["accuracy"] for row in numbers["accuracy"][ENCODED].values())
    return (
        f"The best model, chosen inside the folds, names the period with an accuracy of {selected['accuracy']:.3f}."
        f" On the two encoded inputs the best gives {encoded:.3f}, and the majority {selected['majority']:.3f}."
    )


def show(numbers: Numbers, study: Study) -> Iterator[Html]:
    selected, sizes = numbers["selected"], ", ".join(f"{count} of {name}" for name, count in numbers["works"].items())
    yield paragraph(
        "Colagrossi, Sciarrone and Seccaroni (2003) turn a work into 42 counts: its lines of order 1 to 7, and its"
        " areas of five colours and those orders. They pack these into two inputs by the Chinese remainder theorem,"
        " and train networks to name the period. Only the start of their abstract is known to us, so there is no"
        " figure to set beside ours. The moduli, the networks' sizes, the probabilistic network and the forest are"
        " our own."
    )
    yield finding(headline(numbers))
    yield table(
        ["inputs", *MODELS.values()],
        [
            (name, *(with_spread(row[kind]) if kind in row else "–" for kind in MODELS))
            for name, row in numbers["accuracy"].items()
        ],
        f"Accuracy in {study.repeats} rounds of stratified {validation.FOLDS}-fold cross-validation on the catalogue"
        f" ({sizes}, by the year begun), ± the standard deviation between rounds. Near-copies stay in one fold.",
    )
    yield paragraph(
        f"The encoding {'loses nothing: all works decode' if numbers['decodes_exactly'] else 'failed to decode'}."
        " But one more line moves an input to an unrelated value, so similar works do not get similar inputs, and a"
        " network has nothing smooth to learn."
    )
    choices = ", ".join(f"{name} ({count})" for name, count in numbers["choices"].items())
    yield paragraph(
        "Picking the best cell of that table would flatter it. So each training set picks for itself, by a"
        " cross-validation of its own, and only that pick is tested. This gives ",
        with_spread(selected),
        f", or {selected['balanced_accuracy']:.3f} with the periods weighed equally. The picks were: {choices}."
        " Choosing among the networks alone gives ",
        with_spread(numbers["selected_network"]),
        ".",
    )
    yield table(
        ["true period", *(f"called {name}" for name in PERIODS)],
        [(name, *(f"{count:.1f}" for count in row)) for name, row in zip(PERIODS, selected["confusion"], strict=True)],
        "The picked models' confusion matrix: works, on average over the rounds.",
    )
