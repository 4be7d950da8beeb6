"""The features of the 2010 paper's decision trees. It lists them only in part, so the details are a reconstruction.

None depends on line widths, which its generative model lacks.
"""

import numpy as np

from stijl.engine.learning.color_weights import EQUAL_WEIGHTS, WEIGHED, Moments, moments_of
from stijl.engine.measures.evaluator import Evaluator
from stijl.grammar.geometry import Floats
from stijl.grammar.rules import Aggregate, Members, Property
from stijl.grammar.words import COLORS, WHITE

MEANINGS = {
    "vertical": "the number of vertical lines",
    "horizontal": "the number of horizontal lines",
    "lines": "the number of lines",
    "vertical_segments": "the number of vertical segments",
    "horizontal_segments": "the number of horizontal segments",
    "segments": "the number of segments",
    "line_ratio": "the ratio of horizontal to vertical lines",
    "segment_ratio": "the ratio of horizontal to vertical segments",
    "spanning_vertical_share": "the share of vertical lines that span the canvas",
    "spanning_horizontal_share": "the share of horizontal lines that span the canvas",
    "spanning_share": "the share of lines that span the canvas",
    **{f"share_{COLORS[color]}": f"the {COLORS[color]} share of the canvas" for color in (WHITE, *WEIGHED)},
    "composite_areas": "the number of coloured rectangles made of several cells",
    "colored_edge_share": "the share of coloured rectangles on the border",
    "visual_density": "the visual density",
    "centre_x": "the visual centre's x",
    "centre_y": "the visual centre's y",
    "variance_x": "the variance of visual weight in x",
    "variance_y": "the variance of visual weight in y",
    "covariance": "the covariance of visual weight",
}
CENTRE_FEATURES = ("centre_x", "centre_y", "variance_x", "variance_y", "covariance")
FAMILIES = {
    "counts of lines": ("vertical", "horizontal", "lines", "vertical_segments", "horizontal_segments", "segments"),
    "ratios of directions": ("line_ratio", "segment_ratio"),
    "spanning lines": tuple(name for name in MEANINGS if name.startswith("spanning_")),
    "colour shares": (*(name for name in MEANINGS if name.startswith("share_")), "visual_density"),
    "coloured rectangles": ("composite_areas", "colored_edge_share"),
    "visual centre": CENTRE_FEATURES,
}


def paper_features(evaluator: Evaluator) -> dict[str, Floats]:
    """A column for each of `MEANINGS`, with all colours weighing the same."""
    evaluator.batch.require_plain("the paper's features")
    return {**layout_features(evaluator), **weight_features(moments_of(evaluator.cells), EQUAL_WEIGHTS)}


def layout_features(evaluator: Evaluator) -> dict[str, Floats]:
    strokes, cells, areas = evaluator.strokes, evaluator.cells, evaluator.areas

    def count(name: str, where: str = "") -> Floats:
        return evaluator.value(Aggregate("count", Members(name, Property(where) if where else None)))

    def segments(name: str) -> Floats:
        return strokes.total(strokes.rows["end"] - strokes.rows["start"], evaluator.members(Members(name))[1])

    cells_in = np.bincount(areas.offsets[cells.work] + cells.rows["area"], minlength=len(areas.rows))
    return {
        **{name: count(name) for name in ("vertical", "horizontal", "lines")},
        "vertical_segments": segments("vertical"),
        "horizontal_segments": segments("horizontal"),
        "segments": segments("lines"),
        "line_ratio": _ratio(count("horizontal"), count("vertical")),
        "segment_ratio": _ratio(segments("horizontal"), segments("vertical")),
        "spanning_vertical_share": _ratio(count("vertical", "spanning"), count("vertical")),
        "spanning_horizontal_share": _ratio(count("horizontal", "spanning"), count("horizontal")),
        "spanning_share": _ratio(count("lines", "spanning"), count("lines")),
        **{f"share_{COLORS[c]}": evaluator.value(Aggregate("share", Members(COLORS[c]))) for c in (WHITE, *WEIGHED)},
        "composite_areas": areas.total(cells_in > 1),
        "colored_edge_share": _ratio(count("colored", "edge"), count("colored")),
    }


def weight_features(moments: Moments, weights: Floats) -> dict[str, Floats]:
    """Those that depend on the colours' weights. A work with no weight has its centre in the middle."""
    density = moments.mass @ weights
    x, y, xx, yy, xy = (_ratio(moment @ weights, density) for moment in moments[1:])
    centre = (x + 0.5, y + 0.5, xx - x * x, yy - y * y, xy - x * y)
    return {"visual_density": density, **dict(zip(CENTRE_FEATURES, centre, strict=True))}


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0))
