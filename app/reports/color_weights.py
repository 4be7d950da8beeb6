"""The 2010 paper's colour weights, which its linear program, as stated, does not give."""

import math
from collections.abc import Iterator

import numpy as np

from stijl.engine.learning import color_weights as program
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.wholes import COLOR_WEIGHTS
from stijl.grammar.words import COLORS
from stijl.reports import figures
from stijl.reports.markup import Html, finding, paragraph, table, verdict
from stijl.reports.study import Numbers, Study

TITLE = "Colour weights"

NAMES = [COLORS[color] for color in program.WEIGHED]
PUBLISHED = COLOR_WEIGHTS[list(program.WEIGHED)]
DRAWS_PER_REPEAT = 100
AGREEMENT = 0.005


def compute(study: Study) -> Numbers:
    torques = program.torques_of(Evaluator(study.finished).cells)
    ours, draws = program.learn_weights(torques), DRAWS_PER_REPEAT * study.repeats
    resampled = program.bootstrap_weights(torques, draws, np.random.default_rng(study.seed))
    low, high = np.quantile(resampled, [0.025, 0.975], axis=0)
    both = {"paper": PUBLISHED, "ours": ours}
    return {
        "weights": {
            name: {"paper": PUBLISHED[i], "ours": ours[i], "low": low[i], "high": high[i]}
            for i, name in enumerate(NAMES)
        },
        "draws": draws,
        "imbalance": {whose: program.imbalance(torques, weights / weights.sum()) for whose, weights in both.items()},
        "equal_weight_sides": {
            whose: {n: None if math.isnan(s) else s for n, s in zip(NAMES, program.equal_weight_sides(w), strict=True)}
            for whose, w in both.items()
        },
    }


def _agrees(row: Numbers) -> bool:
    return bool(abs(row["ours"] - row["paper"]) <= AGREEMENT)


def headline(numbers: Numbers) -> str:
    weights = numbers["weights"]
    if all(map(_agrees, weights.values())):
        return "The published colour weights reproduce."
    ours, paper = (sorted(weights, key=lambda name: weights[name][whose]) for whose in ("ours", "paper"))
    return (
        f"The published colour weights do not reproduce. We find {ours[-1]} heaviest, at"
        f" {weights[ours[-1]]['ours']:.3f}, and {ours[0]} lightest; the paper has {paper[-1]} heaviest, at"
        f" {weights[paper[-1]]['paper']:.3f}, and {paper[0]} lightest."
    )


def show(numbers: Numbers, study: Study) -> Iterator[Html]:
    weights, imbalance = numbers["weights"], numbers["imbalance"]
    yield paragraph(
        "If Mondrian balanced his colours on the middle of the canvas, how much did each weigh? For each work and"
        " colour, m is the summed area and c the mean centre of its rectangles. A linear program finds the weights w,"
        " summing to 1, that minimise |Σ (0.5 − c) · m · w| over all works and both axes."
    )
    yield finding(headline(numbers))
    rows = [
        (name, f"{w['paper']:.3f}", f"{w['ours']:.3f}", f"{w['low']:.3f} – {w['high']:.3f}", verdict(_agrees(w)))
        for name, w in weights.items()
    ]
    caption = f"The weights. Intervals are from {numbers['draws']:,} bootstrap resamples of the works."
    yield table(["colour", "paper", "ours", "95% interval", ""], rows, caption)
    yield paragraph(
        f"The program's objective is {imbalance['ours']:.4f} at our weights and {imbalance['paper']:.4f} at the"
        " published ones. It favours a colour that covers little of the canvas, since that leaves little to balance:"
        " a large weight is no proof that a colour looks heavy."
    )
    yield figures.intervals(
        [(name, w["ours"], w["low"], w["high"], w["paper"]) for name, w in weights.items()],
        *(0.0, 1.0, "Our weights and their intervals in blue; the paper's in red."),
    )
    yield figures.squares(numbers["equal_weight_sides"], "Squares of equal weight.")
