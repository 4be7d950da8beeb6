"""The 2010 paper's Table 2, with a learned tree and what lies behind any large difference."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from stijl import datasets
from stijl.engine.learning.paper_features import FAMILIES, MEANINGS
from stijl.engine.learning.tree_rules import Fork, Leaf, nested, rules_in_words
from stijl.engine.learning.tree_study import SETTINGS, Contest, Setting, repeated
from stijl.engine.learning.validation import majority_of, mean_and_spread
from stijl.grammar.batch import Batch
from stijl.reports import figures
from stijl.reports.markup import Html, finding, paragraph, table, tag, verdict, with_spread
from stijl.reports.study import Numbers, Study

TITLE = "Decision trees"

FAUX, EARLIER = "faux works", "earlier states"
CLASSES = ("Mondrian", "faux")
FAR = 0.10  # a cell so far from the paper's is looked into
SHOWN_DEPTH = 3
CAUSES = {
    FAUX: "The model deletes segments one by one, which breaks long lines into short ones. How often depends on the"
    " order in which segments are visited, which the paper does not give; ours is random. Its authors found too few"
    " lines that stop at another in their faux works, so theirs probably broke fewer.",
    EARLIER: "With so few earlier states, a feature that isolates a handful of them moves the accuracy by 0.1. Compare"
    " these cells with the majority baseline, not with 0.5.",
}

# For each of SETTINGS, with pruning and then without; and the majority baseline.
TABLE_2 = {
    FAUX: ((0.703, 0.681, 0.685, 0.714, 0.677, 0.703), 0.500),
    EARLIER: ((0.756, 0.719, 0.753, 0.702, 0.754, 0.719), 0.804),
}


def compute(study: Study) -> Numbers:
    cells, majority = [], {}
    for against, others in ((FAUX, study.faux), (EARLIER, [study.earlier] * study.repeats)):
        contests = [Contest(study.finished, works) for works in others]
        paintings = datasets.groups(Batch.join([study.finished, others[0]]))
        published, baseline = TABLE_2[against]
        majority[against] = {"paper": baseline, "ours": majority_of(contests[0].targets)}
        for (name, pruning), paper in zip(itertools.product(SETTINGS, (True, False)), published, strict=True):
            run = (contests, SETTINGS[name], pruning, study.seed)
            ours = mean_and_spread([*repeated(*run)])
            cell = {"against": against, "features": name, "pruning": pruning, "works": len(paintings), "paper": paper}
            all_differ = len(set(paintings)) == len(paintings)
            cell |= {**ours, "grouped": ours if all_differ else mean_and_spread([*repeated(*run, paintings)])}
            if abs(ours["accuracy"] - paper) > FAR:
                cell["without_chief_features"] = _without_chief_features(*run)
            cells.append(cell)
    return {"cells": cells, "majority": majority, "rules": [*rules_in_words(_example_tree(study, pruning=True))]}


def _without_chief_features(contests: Sequence[Contest], setting: Setting, pruning: bool, seed: int) -> Numbers:
    """The same cell without the family of the feature that its trees most often ask about first."""
    roots = Counter(contest.tree(setting, False, seed).feature[0] for contest in contests)
    chief = setting.features[roots.most_common(1)[0][0]]
    family = next(name for name, members in FAMILIES.items() if chief in members)
    poorer = setting._replace(without=(*setting.without, *FAMILIES[family]))
    return {
        "chief": chief,
        "medians": np.mean([contest.medians(setting, chief) for contest in contests], axis=0).tolist(),
        "family": family,
        **mean_and_spread([*repeated(contests, poorer, pruning, seed)]),
    }


def _example_tree(study: Study, pruning: bool, depth: float = math.inf) -> Fork | Leaf:
    tree = Contest(study.finished, study.faux[0]).tree(Setting(), pruning, study.seed)
    return nested(tree, [*MEANINGS.values()], CLASSES, depth)


def _far_cells(numbers: Numbers) -> list[Numbers]:
    return [cell for cell in numbers["cells"] if "without_chief_features" in cell]


def headline(numbers: Numbers) -> str:
    cells = numbers["cells"]
    ours, paper = (np.mean([cell[key] for cell in cells if cell["against"] == FAUX]) for key in ("accuracy", "paper"))
    return (
        f"{len(cells) - len(_far_cells(numbers))} of the {len(cells)} cells of Table 2 are within {FAR:.2f} of the"
        f" paper's. Against faux works our trees average {ours:.2f}, and the paper's {paper:.2f}."
    )


def _name(cell: Numbers) -> str:
    return f"{cell['against']}, {cell['features']}, {'pruned' if cell['pruning'] else 'unpruned'}"


def show(numbers: Numbers, study: Study) -> Iterator[Html]:
    cells, (faux, earlier) = numbers["cells"], numbers["majority"].values()
    yield paragraph(
        f"Can a tree tell the finished works from faux ones, or from earlier states? Each cell is {study.repeats}"
        " rounds of leave-one-out, with fresh faux works in each. A pruned tree is cut back by its errors on 20% of its"
        " training set. The paper lists its features only in part, so our"
        f" {len(MEANINGS)} features are a reconstruction, as are equal default weights for the four colours. Learned"
        " weights come from each training set alone. The faux works' model is fitted once, on all the finished works."
    )
    yield finding(headline(numbers))
    rows = [
        (
            *(cell["against"], cell["features"], "yes" if cell["pruning"] else "no"),
            *(f"{cell['paper']:.3f}", with_spread(cell)),
            verdict(cell not in _far_cells(numbers), f"{cell['accuracy'] - cell['paper']:+.3f}"),
            with_spread(cell["grouped"]),
        )
        for cell in cells
    ]
    yield table(
        ["against", "features", "pruned", "paper", "ours", "difference", "grouped"],
        rows,
        "Table 2: accuracy, ± the standard deviation between rounds. Always guessing the majority gives"
        f" {faux['ours']:.3f} against faux works (paper: {faux['paper']:.3f}) and {earlier['ours']:.3f} against earlier"
        f" states (paper: {earlier['paper']:.3f}).",
        words=3,
    )
    yield paragraph(
        "The paper leaves out one work at a time, so a tree is tested on an earlier state after training on the same"
        " painting finished, and the other way round. “Ours” follows that protocol. “Grouped” leaves out a painting"
        " with all its states and near-copies, and is the figure to trust."
    )
    yield figures.intervals(
        [
            (_name(c), c["accuracy"], c["accuracy"] - c["spread"], c["accuracy"] + c["spread"], c["paper"])
            for c in cells
        ],
        *(0.5, 1.0, "Our accuracy and its spread in blue; the paper's in red."),
    )
    yield from _differences(numbers)
    yield tag("h3", "A learned tree")
    yield figures.tree(
        _example_tree(study, pruning=False, depth=SHOWN_DEPTH),
        f"The first {SHOWN_DEPTH} levels of an unpruned tree, grown on the finished and faux works shown above.",
        CLASSES[0],
        lambda fork: f"Is {fork.feature} ≤\N{NO-BREAK SPACE}{fork.threshold:.3g}?",
    )
    yield paragraph("Grown on 80% of those works and pruned on the rest, a tree comes down to these rules:")
    yield tag("ol", *(tag("li", rule) for rule in numbers["rules"]))


def _differences(numbers: Numbers) -> Iterator[Html]:
    if not (far := _far_cells(numbers)):
        return
    yield tag("h3", f"Cells more than {FAR:.2f} from the paper's")
    yield paragraph(
        "The features are the least certain part of the reconstruction, so each such cell is run again without the"
        " family of features that its trees ask about first. Chance matters too: the last column is the half-width of"
        " a 95% binomial interval round the paper's figure, on so few works."
    )
    rows = [
        (
            *(_name(cell), cell["without_chief_features"]["family"], f"{cell['paper']:.3f}", f"{cell['accuracy']:.3f}"),
            with_spread(cell["without_chief_features"]),
            f"± {1.96 * math.sqrt(cell['paper'] * (1 - cell['paper']) / cell['works']):.3f}",
        )
        for cell in far
    ]
    yield table(
        ["cell", "chief features", "paper", "ours", "without them", "chance"], rows, "What the gaps rest on.", 2
    )
    for against, cell in {cell["against"]: cell["without_chief_features"] for cell in far}.items():
        yield paragraph(
            f"Against {against}, the first question is about {MEANINGS[cell['chief']]}. Its median is"
            f" {cell['medians'][0]:.3f} in the finished works and {cell['medians'][1]:.3f} in the {against}. ",
            CAUSES[against],
        )
