"""The 2010 paper's Table 1, and the works on both sides of it."""

from collections.abc import Iterator

from stijl.engine.paper.fitting import summary
from stijl.reports import figures
from stijl.reports.markup import Html, finding, paragraph, table, tag, verdict
from stijl.reports.study import Numbers, Study

TITLE = "The generative model"

# What each parameter governs, and its value as the paper prints it.
TABLE_1 = {
    "bandwidth": ("the density of aspect ratios", "0.07"),
    "λh": ("horizontal grid points", "6.38"),
    "λd": ("how far the vertical count differs", "1.64"),
    "αv": ("spacing of vertical lines", "1.80"),
    "αh": ("spacing of horizontal lines", "1.61"),
    "present": ("a segment's fate", "9.61"),
    "deleted": ("a segment's fate", "4.36"),
    "invisible": ("a segment's fate", "0.37"),
    "white": ("a cell's colour", "0.754"),
    "red": ("a cell's colour", "0.085"),
    "yellow": ("a cell's colour", "0.062"),
    "blue": ("a cell's colour", "0.065"),
    "black": ("a cell's colour", "0.034"),
}


def compute(study: Study) -> Numbers:
    ours = dict(summary(study.style.parameters))
    return {
        name: {"paper": float(printed), "ours": ours[name], "agrees": f"{ours[name]:.{len(printed) - 2}f}" == printed}
        for name, (_, printed) in TABLE_1.items()
    }


def headline(numbers: Numbers) -> str:
    agreeing = sum(row["agrees"] for row in numbers.values())
    return f"{agreeing} of the {len(numbers)} values of Table 1 come out as printed."


def show(numbers: Numbers, study: Study) -> Iterator[Html]:
    yield paragraph(
        "Andrzejewski, Stork, Zhu and Spronk (2010) draw a canvas, a grid, a fate for each segment of the grid and a"
        f" colour for each cell. We fit that model by maximum likelihood to their {len(study.finished)} finished works."
    )
    yield finding(headline(numbers))
    rows = [(name, *TABLE_1[name], f"{row['ours']:.4f}", verdict(row["agrees"])) for name, row in numbers.items()]
    yield table(["parameter", "governs", "paper", "ours", ""], rows, "Table 1: the fitted parameters.", words=2)
    yield tag("h3", "The works")
    yield figures.sheet(study.finished, f"The {len(study.finished)} finished works.", captions=False)
    yield figures.sheet(
        study.earlier,
        f"The {len(study.earlier)} earlier states of paintings that Mondrian reworked.",
        columns=6,
        captions=False,
    )
    yield figures.sheet(
        study.faux[0],
        f"{len(study.faux[0])} faux works from the fitted model, unselected. The paper models no line widths: these"
        " are learned from the same works.",
        captions=False,
    )
