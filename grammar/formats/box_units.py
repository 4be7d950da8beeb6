"""The unit of a box table. Stijl writes millimetres, as the catalogue does, so the table is right by itself.

On reading, the size in the info table says what the boxes measure in, and the work gets that row's unit.
"""

import logging
import math
from collections.abc import Sequence

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.formats.box_rows import DIGITS, Boxes, rescaled
from stijl.grammar.formats.info_table import Entry
from stijl.grammar.geometry import Floats, Geometry
from stijl.grammar.words import MILLIMETRES

NEAR = 0.1  # two measurements of one canvas agree within this share
SAME_SHAPE = 0.03


def in_millimetres(batch: Batch) -> Geometry:
    factors = np.array([MILLIMETRES.get(info.unit, 1.0) for info in batch.infos])[batch.info_rows]
    return rescaled(batch.geometry, factors, np.multiply) if (factors != 1).any() else batch.geometry


def box_scales(boxes: Boxes, entries: Sequence[Entry], listed: Floats, name: str) -> Floats:
    """For each work, how long one of its listed unit is in the table of boxes. `listed` has NaN for no size."""
    rows, firsts = boxes.rows, boxes.offsets[:-1]
    ends = rows["x0"] + rows["x1"], rows["y0"] + rows["y1"]
    filled = np.column_stack([np.maximum.reduceat(end, firsts) for end in ends])
    ratios, scales = np.sort(filled) / np.sort(listed), np.ones(len(entries))  # sorted, as some list the height first
    units, log = np.array([entry.shared.unit for entry in entries]), logging.getLogger("stijl")
    for i in np.flatnonzero((abs(ratios[:, 1] - 1) > NEAR) & (ratios[:, 0] > 0) & (units != "")).tolist():
        scales[i] = _scale(ratios[i, 0], ratios[i, 1], unit := entries[i].shared.unit)
        if abs(ratios[i, 1] / scales[i] - 1) > NEAR:
            notice = "%s: %s is listed as %g x %g %s, but its boxes fill %g x %g %s, which counts."
            log.warning(notice, name, entries[i].id, *listed[i], unit, *filled[i] / scales[i], unit)
    is_listed = ~np.isnan(listed[:, 0])
    for unit in MILLIMETRES.keys() - {"mm"}:
        if len(unlisted := np.flatnonzero((units == unit) & ~is_listed)):
            others = scales[is_listed] / [MILLIMETRES.get(other, np.nan) for other in units[is_listed]]
            are_in_mm = len(others) > 0 and bool((others == 1).all())
            scales[unlisted] = MILLIMETRES[unit] if are_in_mm else 1
            notice = "%s: no size is listed for %s, so its boxes are taken to be in %s."
            log.warning(notice, name, entries[unlisted[0]].id, "mm, as the others are" if are_in_mm else unit)
    return scales


def _scale(of_shorter: float, of_longer: float, unit: str) -> float:
    """From how many times as long the sides are in the boxes as in the list."""
    nearest = min(
        (MILLIMETRES[unit] / other for other in MILLIMETRES.values()), key=lambda s: abs(math.log(s / of_longer))
    )
    if abs(of_longer / nearest - 1) <= NEAR:
        return nearest
    if unit == "mm" and any(abs(of_longer / other - 1) <= NEAR for other in MILLIMETRES.values()):
        return 1.0  # it is the list that is in another unit, and does not say so
    if abs(of_shorter / of_longer - 1) <= SAME_SHAPE:
        return of_longer  # the boxes are in a picture's pixels
    return min(1.0, MILLIMETRES[unit], key=lambda scale: abs(math.log(scale / of_longer)))


def in_listed_units(geometry: Geometry, scales: Floats) -> Geometry:
    """Lengths that are converted lose a digit, which takes away the rounding of both conversions."""
    if (scales == 1).all():
        return geometry
    divided = rescaled(geometry, scales, np.divide)
    steps = np.where(scales == 1, np.nan, 10 ** (DIGITS - 3 - np.floor(np.log10(divided.canvas.max(axis=1)))))
    return rescaled(
        divided, steps, lambda lengths, step: np.where(np.isnan(step), lengths, np.rint(lengths * step) / step)
    )
