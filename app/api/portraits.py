"""One work in words: its lines and colours with their orders, and its main measures."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.table import STANDARD
from stijl.grammar.batch import Composition
from stijl.grammar.geometry import Row
from stijl.grammar.info import GridPoint
from stijl.grammar.words import BLACK, COLORS, DIRECTIONS, EDGES, WHITE, X, Y


def heading(id: str, title: str, year: int | None) -> str:
    text = "  ".join(str(part) for part in (id, title, year) if part)
    return "".join(letter if letter.isprintable() else " " for letter in text)


def portrait(work: Composition, row: Mapping[str, Any]) -> str:
    """`row` is the work's row of `describe`, with the standard measures."""
    evaluator, info, places = Evaluator(work.batch), work.info, _place_names(work)
    facts = {
        "made from": f"{info.parent} ({info.change})".removesuffix(" ()") if info.parent else "",
        "canvas": f"{row['width']:g} x {row['height']:g} {info.unit}".strip()
        + " lozenge" * work.lozenge
        + f", aspect {row['aspect']:.3g}",
        "legal": "yes" if row["legal"] else "no: 'stijl check' lists the violations",
        "system": row["system"],
        "lines": f"{row['vertical']} vertical and {row['horizontal']} horizontal, over {row['visible_lines']:.1%}",
        "cells": f"{row['cells']}, from {row['smallest_cell']:.1%} to {row['largest_cell']:.1%}",
        "colours": ", ".join(f"{name} {row[f'share_{name}']:.1%}" for name in COLORS if row[f"share_{name}"]),
        "balance": _shown(row["balance"]),
        **{name: _shown(row[name]) for name in list(row)[list(row).index("legal") + 1 :] if name not in STANDARD},
    }
    sections = (
        [[name, fact] for name, fact in facts.items() if fact],
        _strokes(evaluator, places),
        [*_areas(evaluator, places), *_insets(evaluator, places)],
    )
    return "\n\n".join([heading(info.id, info.title, info.year), *filter(None, (_aligned([*s]) for s in sections))])


def _place_names(work: Composition) -> dict[GridPoint, str]:
    names = {GridPoint(axis, at): f"{at:.5g}" for axis in (X, Y) for at in work.points[axis]}
    names |= {point: name for name, point in work.info.names.items()}
    for axis in (X, Y):
        names[GridPoint(axis, 0.0)], names[GridPoint(axis, work.canvas[axis])] = EDGES[axis]
    return names


def _strokes(evaluator: Evaluator, places: Mapping[GridPoint, str]) -> Iterator[list[str]]:
    strokes = evaluator.strokes
    for i in np.argsort(strokes.order, kind="stable"):
        axis, position, low, high = strokes.rows[["axis", "position", "low", "high"]][i].tolist()
        color = [COLORS[int(strokes.color[i])]] if strokes.is_line[i] and strokes.color[i] != BLACK else []
        name, at = places[GridPoint(axis, position)], f"{position:.5g}"
        yield [
            f"order {strokes.order[i]}",
            DIRECTIONS[axis] + ("" if strokes.is_line[i] else " seam"),
            f"at {at}" if name == at else f"{name} at {at}",
            f"from {places[GridPoint(1 - axis, low)]} to {places[GridPoint(1 - axis, high)]}",
            f"width {strokes.width[i]:.3g}" if strokes.is_line[i] else "",
            ", ".join([*color, *(word for word in ("double", "gap", "edge") if getattr(strokes, word)[i])]),
        ]


def _areas(evaluator: Evaluator, places: Mapping[GridPoint, str]) -> Iterator[list[str]]:
    areas = evaluator.areas
    for i in np.flatnonzero(areas.color != WHITE):
        where = "corner" if areas.corner[i] else "edge" if areas.edge[i] else ""
        yield [
            f"order {areas.order[i]}",
            COLORS[areas.color[i]],
            _extent(areas.rows[i], places),
            f"{areas.share[i]:.1%}",
            where,
        ]


def _insets(evaluator: Evaluator, places: Mapping[GridPoint, str]) -> Iterator[list[str]]:
    for inset, share in zip(evaluator.insets.rows, evaluator.insets.share, strict=True):
        yield ["inset", COLORS[inset["color"]], _extent(inset, places), f"{share:.1%}", ""]


def _extent(rectangle: Row, places: Mapping[GridPoint, str]) -> str:
    sides = (rectangle[side].item() for side in ("x0", "x1", "y0", "y1"))
    return "from {} to {}, {} to {}".format(*(places[p] for p in map(GridPoint, (X, X, Y, Y), sides)))


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return "no value" if np.isnan(value) else f"{value:.4g}"
    return str(value)


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
