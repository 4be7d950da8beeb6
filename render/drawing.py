"""`Drawing`: the settings of a picture, and the sizes that follow from them."""

import functools
import re
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from stijl.grammar.arguments import checked
from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.geometry import Floats
from stijl.grammar.language.limits import MAX_NUMBER
from stijl.grammar.words import MILLIMETRES
from stijl.render.palettes import Palette, PaletteLike, read_palette

DEFAULT_SIZE = 1024
MAX_SIZE = 20_000  # pixels on the longer side
MAX_DPI = 10_000
MAX_BLEED = 100.0  # mm
SMALLEST_SIDE = 1e-9  # of a canvas; with `MAX_NUMBER`, it keeps scaled lengths finite
PLAUSIBLE_SIDES, ASSUMED_SIDE = (50.0, 4800.0), 500.0  # mm, for a canvas with no unit


@dataclass(frozen=True, init=False)
class Drawing:
    """How to draw. Each setting is the option of `stijl render` that has its name."""

    size: int | None  # pixels on the picture's longer side
    dpi: float | None
    palette: Palette
    bleed: float  # mm
    annotate: bool
    cut: bool
    sheet: bool  # a contact sheet, even of one work or in a PDF
    columns: int | None
    captions: bool
    masks: bool  # arrays come with label masks
    stretch: bool  # works fill their square arrays

    @functools.partial(checked, name="Drawing")
    def __init__(
        self,
        *,
        size: int | None = None,
        dpi: float | None = None,
        palette: PaletteLike = "own",
        bleed: float | str = 0.0,
        annotate: bool = False,
        cut: bool = False,
        sheet: bool = False,
        columns: int | None = None,
        captions: bool = True,
        masks: bool = False,
        stretch: bool = False,
    ) -> None:
        vars(self).update(size=size, dpi=dpi, palette=read_palette(palette), bleed=_millimetres(bleed))
        vars(self).update(annotate=annotate, cut=cut, sheet=sheet, columns=columns, captions=captions)
        vars(self).update(masks=masks, stretch=stretch)
        for name, count in (("size", size), ("number of columns", columns)):
            if count is not None and not (isinstance(count, Integral) and count > 0):
                raise StijlError(f"the {name} must be a whole number above 0, not {count}")
        require_size(size or 0)
        if dpi is not None and not 1 <= dpi <= MAX_DPI:
            raise LimitError(f"the dpi must lie between 1 and {MAX_DPI:,}, not {dpi:g}")
        if not 0 <= self.bleed <= MAX_BLEED:
            raise LimitError(f"the bleed must lie between 0 and {MAX_BLEED:g} mm, not {self.bleed:g} mm")
        if annotate and (cut or self.bleed):
            raise StijlError("an annotated picture cannot be cut or have a bleed", "draw two pictures")


def require_size(pixels: float, limit: int = MAX_SIZE, what: str = "a picture") -> None:
    if pixels > limit:
        hint = "lower --size or --dpi, or write SVG or PDF, which are sharp at any size"
        raise LimitError(f"{what} of {int(pixels):,} pixels a side is too large; the limit is {limit:,}", hint)


def require_canvases(batch: Batch) -> None:
    """Any other illegal work can be drawn, if its lengths are within the limit."""
    sized = (np.isfinite(batch.geometry.canvas) & (batch.geometry.canvas >= SMALLEST_SIDE)).all(axis=1)
    if not sized.all():
        raise StijlError(f"{batch[sized.argmin()]!r} cannot be drawn: its canvas has no size")
    _, xs, _, ys, _, pieces, *_ = batch.geometry
    for lengths in (xs, ys, pieces["width"], pieces["start_gap"], pieces["end_gap"]):
        if not np.abs(lengths).max(initial=0) <= MAX_NUMBER:
            raise LimitError(f"a work cannot be drawn: it has a length past the limit of {MAX_NUMBER:g}")


def _millimetres(length: float | str) -> float:
    if not isinstance(length, str):
        return float(length)
    units = {**MILLIMETRES, "pt": MILLIMETRES["in"] / 72, "": 1.0}
    if not (parts := re.fullmatch(rf"(-?\d*\.?\d+) *({'|'.join(units)})", length.strip().lower())):
        raise StijlError(f"'{length}' is no length for a bleed", "write for example 3mm, 0.3cm, 0.125in or 9pt")
    return float(parts[1]) * units[parts[2]]


def millimetres_per_unit(batch: Batch) -> Floats:
    """For each work, the true size of 1 on its canvas. With no unit that is 1 mm, if it makes a plausible painting."""
    stated = np.array([MILLIMETRES.get(info.unit, np.nan) for info in batch.infos])[batch.info_rows]
    longer = batch.geometry.canvas.max(axis=1)
    assumed = np.where((longer >= PLAUSIBLE_SIDES[0]) & (longer <= PLAUSIBLE_SIDES[1]), 1.0, ASSUMED_SIDE / longer)
    return np.where(np.isnan(stated), assumed, stated)
