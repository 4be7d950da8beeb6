"""What Mondrian changed between the earlier state of a painting and the finished work."""

import base64
from collections import Counter
from collections.abc import Iterator

from stijl.api.comparing import compare, draw_comparison
from stijl.datasets import state_pairs
from stijl.engine.comparing.comparison import Comparison
from stijl.engine.comparing.edits import KINDS
from stijl.reports.markup import Html, figure, finding, paragraph, table, tag
from stijl.reports.study import Numbers, Study

TITLE = "What Mondrian changed"

PIXEL_NOISE = 0.006  # of a side: about two pixels of the pictures that the paper's authors traced


def compute(study: Study) -> Numbers:
    return {"pairs": [comparison.to_dict() for comparison in _comparisons()]}


def headline(numbers: Numbers) -> str:
    counts = [_counts(pair) for pair in numbers["pairs"]]
    total, recolored = sum(counts, Counter[str]()), sum("recolored" in each for each in counts)
    return (
        f"In finishing {len(counts)} earlier states he added {total['added']} lines and removed {total['removed']},"
        f" and changed colours in {recolored}."
    )


def show(numbers: Numbers, study: Study) -> Iterator[Html]:
    yield paragraph(
        "Each earlier state is set against its finished work, as ",
        tag("code", "stijl compare"),
        " does it. The edits are those between the paper's two tracings, so a small one may be the tracing's and not"
        " the painter's. Where the two were traced from different pictures, more is left out as noise.",
    )
    yield finding(headline(numbers))
    rows = [(pair["b"]["title"], *(_counts(pair)[kind] or "" for kind in KINDS)) for pair in numbers["pairs"]]
    yield table(["painting", *KINDS], rows, "The lines changed in each way, and the areas recoloured.")
    for comparison in _comparisons():
        picture = base64.b64encode(draw_comparison(comparison, size=1800)).decode()
        edits = "; ".join(map(str, comparison.edits))
        caption = f"{comparison.b.info.title}: {comparison.summary}."
        yield figure(tag("img", src=f"data:image/png;base64,{picture}", alt=edits), caption)


def _comparisons() -> Iterator[Comparison]:
    for earlier, finished in state_pairs():
        comparison = compare(earlier, finished, as_is=True)
        yield comparison if comparison.tolerance else compare(earlier, finished, tolerance=PIXEL_NOISE, as_is=True)


def _counts(pair: Numbers) -> Counter[str]:
    return Counter(edit["kind"] for edit in pair["edits"])
