"""The features that a style's judge sees, each with the words that explain it. None depends on the canvas's size."""

from typing import NamedTuple

import numpy as np


class Feature(NamedTuple):
    words: str
    shown: str  # a format


def _features(shown: str, **words: str) -> dict[str, Feature]:
    return {name: Feature(text, shown) for name, text in words.items()}


FEATURES = {
    **_features(
        ".0f",
        lines="number of lines",
        vertical="number of vertical lines",
        horizontal="number of horizontal lines",
        spanning_vertical="vertical lines that span the canvas",
        spanning_horizontal="horizontal lines that span the canvas",
        leaning="lines that end on another",
        enclosed="lines that reach no edge",
        resumed="lines that resume another after a break",
        edge_lines="lines along an edge",
        double_lines="pairs of double lines",
        seams="colour boundaries with no line",
        top_order="highest order",
        crossings="crossings of lines",
        cells="number of cells",
        slivers="cells narrower than 4% of the canvas",
        colored="number of coloured areas",
        primaries="different primary colours",
        gray="gray areas",
        red="red areas",
        yellow="yellow areas",
        blue="blue areas",
        black="black areas",
        inland_colors="coloured areas away from the edges",
        corner_colors="coloured areas in corners",
        touching_colors="pairs of primary or black areas side by side",
        crossed_colors="coloured cells that continue another across a line",
    ),
    **_features(
        ".0%",
        vertical_part="vertical lines among all",
        spanning_part="spanning lines among all",
        gap_part="lines that stop short of the edge",
        shortest_line="length of the shortest line",
        mean_line="mean length of lines",
        lines_x="mean place of vertical lines, from the left",
        lines_y="mean place of horizontal lines, from the top",
        short_lines_x="mean place of short lines, from the left",
        short_lines_y="mean place of short lines, from the top",
        lines_outward="mean distance of lines from the middle",
        axis_x="distance from the middle to the nearest spanning vertical",
        axis_y="distance from the middle to the nearest spanning horizontal",
        margin_left="room left of the first vertical",
        margin_right="room right of the last vertical",
        margin_top="room above the first horizontal",
        margin_bottom="room below the last horizontal",
        widest_band_x="widest room between verticals",
        widest_band_y="widest room between horizontals",
        largest_cell="size of the largest cell",
        second_cell="size of the second largest cell",
        typical_cell="size of the cell under a random point",
        largest_inner_cell="size of the largest cell away from the edges",
        largest_x="place of the largest cell, from the left",
        largest_y="place of the largest cell, from the top",
        inner_part="cells away from the edges",
        wide_part="cells wider than tall",
        share_white="share of white",
        share_gray="share of gray",
        share_red="share of red",
        share_yellow="share of yellow",
        share_blue="share of blue",
        share_black="share of black",
        share_primary="share of primary colours",
        largest_primary="size of the largest primary area",
        dominance="the largest primary area's part of all primary colour",
        colored_part="cells that are coloured",
        color_x="centre of primary colour, from the left",
        color_y="centre of primary colour, from the top",
        color_offset="distance of primary colour's centre from the middle",
        color_outward="mean distance of primary areas from the middle",
        color_scatter="how far apart the primary areas lie",
    ),
    **_features(
        ".1%",
        ink="share of the canvas under lines",
        line_width="mean width of lines",
        thinnest_line="width of the thinnest line",
        thickest_line="width of the thickest line",
        nearest_edge="room between the edge and the nearest line",
        nearest_lines="room between the two nearest parallel lines",
        smallest_cell="size of the smallest cell",
        narrowest_cell="width of the narrowest cell",
        second_primary="size of the second largest primary area",
        smallest_primary="size of the smallest primary area",
        inland_share="share of colour away from the edges",
    ),
    **_features(
        ".2f",
        aspect="width of the canvas to its height",
        canvas_squareness="squareness of the canvas",
        width_contrast="thickest line to thinnest",
        horizontal_weight="width of horizontal lines to vertical",
        largest_squareness="squareness of the largest cell",
        mean_squareness="mean squareness of cells",
        least_squareness="squareness of the most elongated cell",
        color_squareness="mean squareness of primary areas",
        evenness="evenness of the cells' sizes",
    ),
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
FEATURE_ROW = np.dtype([(name, "f8") for name in FEATURES])
