"""Which measures a style's judge sees, under the names that styles store. None depends on the canvas's size."""

import numpy as np

from stijl.grammar.geometry import Bools, Floats
from stijl.grammar.measures import BUILT_IN
from stijl.grammar.words import COLORS

_STORED_AS = {
    "double_pairs": "double_lines",
    "max_order": "top_order",
    "colored_in_corner": "corner_colors",
    "mean_width": "line_width",
}
SEEN = (
    *("lines", "vertical", "horizontal", "spanning_vertical", "spanning_horizontal", "leaning", "enclosed", "resumed"),
    *("edge_lines", "double_pairs", "seams", "max_order", "crossings", "cells", "slivers", "colored", "primaries"),
    *(*COLORS[1:], "inland_colors", "colored_in_corner", "touching_colors", "crossed_colors"),
    *("vertical_part", "spanning_part", "gap_part", "shortest_line", "mean_line", "lines_x", "lines_y"),
    *("short_lines_x", "short_lines_y", "lines_outward", "axis_x", "axis_y"),
    *("margin_left", "margin_right", "margin_top", "margin_bottom", "widest_band_x", "widest_band_y"),
    *("largest_cell", "second_cell", "typical_cell", "largest_inner_cell", "largest_x", "largest_y"),
    *("inner_part", "wide_part", *(f"share_{name}" for name in COLORS), "share_primary"),
    *("largest_primary", "dominance", "colored_part", "color_x", "color_y", "color_offset", "color_outward"),
    *("color_scatter", "ink", "mean_width", "thinnest_line", "thickest_line", "nearest_edge", "nearest_lines"),
    *("smallest_cell", "narrowest_cell", "second_primary", "smallest_primary", "inland_share"),
    *("aspect", "canvas_squareness", "width_contrast", "horizontal_weight", "largest_squareness", "mean_squareness"),
    *("least_squareness", "color_squareness", "evenness"),
)
FEATURES = {_STORED_AS.get(name, name): BUILT_IN[name] for name in SEEN}
FEATURE_ROW = np.dtype([(name, "f8") for name in FEATURES])

# What the judge sees where a formula has no value, if not 0.
STAND_INS = {
    **dict.fromkeys(("vertical_part", "lines_x", "lines_y"), 0.5),
    **dict.fromkeys(("dominance", "width_contrast", "evenness"), 1.0),
}
_PRIMARY_AREAS = ("red", "yellow", "blue")
# The features that mean something only in a work where these counts add up to so many.
NEEDS: dict[tuple[tuple[str, ...], int], tuple[str, ...]] = {
    (_PRIMARY_AREAS, 1): (
        *("largest_primary", "smallest_primary", "dominance", "color_squareness"),
        *("color_x", "color_y", "color_offset", "color_outward"),
    ),
    (_PRIMARY_AREAS, 2): ("second_primary", "color_scatter"),
    (("vertical",), 1): ("lines_x", "margin_left", "margin_right", "widest_band_x", "horizontal_weight"),
    (("horizontal",), 1): ("lines_y", "margin_top", "margin_bottom", "widest_band_y", "horizontal_weight"),
    (("spanning_vertical",), 1): ("axis_x",),
    (("spanning_horizontal",), 1): ("axis_y",),
    (("leaning",), 1): ("short_lines_x", "short_lines_y"),
    (("lines",), 3): ("nearest_lines",),
}


def has_meaning(values: Floats) -> Bools:
    """[work, feature]: false where a work lacks what the feature measures, and has only a stand-in for its value."""
    meant = np.ones(values.shape, np.bool_)
    for (counted, least), names in NEEDS.items():
        count = values[:, [*map(SEEN.index, counted)]].sum(axis=1, keepdims=True)
        meant[:, [*map(SEEN.index, names)]] &= count >= least
    return meant
