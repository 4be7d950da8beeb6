"""A page that sets a fitted style's faux works beside the real ones."""

from collections.abc import Iterator

import numpy as np

import stijl
from stijl.engine.measures.feature_names import FEATURES
from stijl.engine.measures.features import features
from stijl.engine.style import Style
from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats
from stijl.grammar.measures import Definition
from stijl.reports.figures import drawing, sheet, text
from stijl.reports.markup import Html, finding, page, paragraph, table, tag

FAUX_WORKS, SHOWN_WORKS, SHOWN_FEATURES = 2000, 24, 18
COLUMNS, PANEL_WIDTH, PANEL_HEIGHT, PLOT_WIDTH, PLOT_HEIGHT = 3, 320, 160, 280, 95
HELD_OUT = {
    "auc_against_own": "AUC, real against the style's unfiltered works (0.5: cannot be told apart)",
    "acceptance": "Share of works that pass the filter",
    "accuracy_against_paper": "Balanced accuracy, real against the paper's model",
    "accuracy_against_foils": "Balanced accuracy, real against all the foils",
    "date_error": "Mean error of the date, in years",
    "date_error_of_median": "The same, when always guessing the median",
    "date_in_range": "Share of true years within the range given",
    "untypical": "Share of real works called untypical of their own year",
}


def fit_report(style: Style, real: Batch) -> str:
    """Self-contained HTML. `real` are the works that the style stands for."""
    faux = {"unfiltered": stijl.generate(n=FAUX_WORKS, style=style, seed=0, filter=False)}
    if style.judge:
        faux["filtered"] = stijl.generate(n=FAUX_WORKS, style=style, seed=0, filter=True)
    output = faux.get("filtered", faux["unfiltered"])
    spread_out = np.unique(np.linspace(0, len(real) - 1, SHOWN_WORKS).astype(np.int64))
    return page(
        f"The style “{style.name}”, real against faux",
        paragraph(f"Fitted by Stijl {stijl.__version__} on {len(real):,} works, with the {style.model} model."),
        tag("h2", "By eye"),
        sheet(real[spread_out], "Real works.", captions=False, columns=8, palette="painterly"),
        sheet(output[:SHOWN_WORKS], "Faux works, the first of seed 0.", captions=False, columns=8, palette="painterly"),
        tag("h2", "By measure"),
        *_comparison(features(real), {name: features(works) for name, works in faux.items()}),
        *_held_out(style),
    )


def _comparison(real: Floats, faux: dict[str, Floats]) -> Iterator[Html]:
    *_, output = faux.values()
    distances = np.array([_distance(ours, theirs) for ours, theirs in zip(real.T, output.T, strict=True)])
    chance = 1.36 * np.sqrt(1 / len(real) + 1 / len(output))  # Kolmogorov and Smirnov's limit, at the 5% level
    yield finding(
        f"{np.sum(distances > chance)} of {len(FEATURES)} measures differ by more than chance."
        f" A perfect style would still show up to about {round(0.05 * len(FEATURES))}."
    )
    marks: list[Html] = []
    for place, column in enumerate(np.argsort(-distances, kind="stable")[:SHOWN_FEATURES]):
        curves = zip(("#f4cb1c", "#cf2b1b")[-len(faux) :], (values[:, column] for values in faux.values()), strict=True)
        row, across = divmod(place, COLUMNS)
        panel = _panel(list(FEATURES.values())[column], {**dict(curves), "#16151a": real[:, column]})
        marks.append(tag("g", *panel, transform=f"translate({across * PANEL_WIDTH + 20} {row * PANEL_HEIGHT + 28})"))
    key = "filtered works are red, and unfiltered ones yellow" if len(faux) > 1 else "faux works are red"
    caption = f"The measures that differ most, as the share of works up to each value. Real works are black; {key}."
    yield drawing(COLUMNS * PANEL_WIDTH, SHOWN_FEATURES // COLUMNS * PANEL_HEIGHT, caption, *marks)


def _share_up_to(values: Floats, limits: Floats) -> Floats:
    return np.searchsorted(np.sort(values), limits + 1e-9) / len(values)


def _distance(real: Floats, faux: Floats) -> float:
    limits = np.concatenate([real, faux])
    return float(np.abs(_share_up_to(real, limits) - _share_up_to(faux, limits)).max())


def _panel(feature: Definition, curves: dict[str, Floats]) -> Iterator[Html]:
    ends = np.array([np.quantile(values, [0.01, 0.99], method="nearest") for values in curves.values()])
    limits = np.linspace(ends.min(), ends.max(), PLOT_WIDTH // 2 + 1)
    yield text(feature.words, PLOT_WIDTH / 2, -10, "note")
    yield tag("path", d=f"M0 0V{PLOT_HEIGHT}H{PLOT_WIDTH}V0z", class_="grid", fill="none")
    for color, values in curves.items():
        heights = PLOT_HEIGHT * (1 - _share_up_to(values, limits))
        points = " ".join(f"{2 * step},{height:.1f}" for step, height in enumerate(heights))
        yield tag("polyline", points=points, fill="none", stroke=color, stroke_width=2)
    for x, limit in ((0, limits[0]), (PLOT_WIDTH, limits[-1])):
        yield text(format(limit, feature.shown), x, PLOT_HEIGHT + 16, "note")


def _held_out(style: Style) -> Iterator[Html]:
    if style.judge:
        figures = style.judge["held_out"]
        yield tag("h2", "The judge")
        rows = [(words, f"{figures[name]:.2f}") for name, words in HELD_OUT.items() if name in figures]
        yield table(("figure", "value"), rows, "Each real work was judged by classifiers that had not seen it.")
