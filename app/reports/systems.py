"""The 2003 paper's orders and its two systems, across the catalogue."""

from collections.abc import Iterator

import numpy as np

from stijl.engine.learning.features import HIGHEST_ORDER, SETS, feature_matrix
from stijl.engine.learning.labels import PERIODS, labels_of
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.wholes import SYSTEMS
from stijl.grammar.rules import Measure
from stijl.reports import figures
from stijl.reports.markup import Html, finding, paragraph, table
from stijl.reports.study import Numbers, Study

TITLE = "Orders and systems"

MOST_SHOWN = 8


def compute(study: Study) -> Numbers:
    works = study.catalogue
    periods, ids = np.array(labels_of(works, "period")), np.array(works.ids)
    systems = Evaluator(works).column(Measure("system"))
    lines = feature_matrix(works, SETS["orders"][:HIGHEST_ORDER])
    return {
        "works": {system: ids[systems == system].tolist() for system in SYSTEMS},
        "by_period": {
            period: {system: int((systems[periods == period] == system).sum()) for system in SYSTEMS}
            for period in PERIODS
        },
        "lines_of_each_order": {period: lines[periods == period].mean(axis=0).tolist() for period in PERIODS},
    }


def headline(numbers: Numbers) -> str:
    central, peripheral, other = map(len, numbers["works"].values())
    return f"Of {central + peripheral + other} paintings, {central} are central and {peripheral} peripheral."


def show(numbers: Numbers, study: Study) -> Iterator[Html]:
    yield paragraph(
        "A line that runs from edge to edge has order 1, and any other has one more than the highest that it ends on."
        " A work is central if two lines of order 1 cross near its middle. Failing that, it is peripheral if a large"
        " uncoloured near-square lies a little off centre, with the colour along the edges. The thresholds are ours."
    )
    yield finding(headline(numbers))
    orders = [*map(str, range(1, HIGHEST_ORDER)), f"{HIGHEST_ORDER}+"]
    rows = [
        (period, *(f"{mean:.1f}" for mean in means), *numbers["by_period"][period].values())
        for period, means in numbers["lines_of_each_order"].items()
    ]
    caption = "The mean number of lines of each order, and the works in each system."
    yield table(["period", *orders, *SYSTEMS], rows, caption)
    for system in SYSTEMS[:-1]:
        if len(rows_in := np.flatnonzero(np.isin(study.catalogue.ids, numbers["works"][system]))):
            shown = np.unique(np.quantile(rows_in, np.linspace(0, 1, MOST_SHOWN), method="nearest"))
            caption = f"{len(shown)} of the {len(rows_in)} {system} works, evenly spaced through the catalogue."
            yield figures.sheet(study.catalogue[shown], caption, palette="painterly", columns=MOST_SHOWN // 2)
