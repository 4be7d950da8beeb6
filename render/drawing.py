"""`Drawing`: the settings of a picture, and the sizes that follow from them."""

import functools
import logging
import re
from collections.abc import Collection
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
PLAUSIBLE_SIDES, ASSUMED_SIDE = (50.0, 4800.0), 500.0  # mm, for a canvas with no unit

OF_PICTURES = ("size", "palette", "bleed", "annotate", "sheet", "columns", "captions")
SETTINGS_OF = {
    "png": (*OF_PICTURES, "dpi"),
    "pdf": (*OF_PICTURES, "dpi"),
    "svg": (*OF_PICTURES, "cut"),
    "arrays": ("size", "palette", "masks", "stretch"),
}
SERVES = {
    "size": ".png, .svg, .npy, .tar and contact sheets",
    "dpi": ".png",
    "palette": "pictures and arrays",
    "cut": ".svg",
    **dict.fromkeys(("bleed", "annotate", "sheet"), ".png, .svg and .pdf"),
    **dict.fromkeys(("columns", "captions"), "contact sheets"),
    **dict.fromkeys(("masks", "stretch"), ".npy and .tar"),
}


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

    def require_fitting(self, format: str) -> None:
        """Refuse the settings that have no effect on a png, an svg, a pdf or arrays."""
        if self.cut and format != "svg":
            raise StijlError("cut shapes are written as SVG only", "end the output's name in .svg")
        if format == "pdf" and not (self.sheet or self.columns):
            self.require_no_layout("the pages of a PDF")
            if not self.annotate:
                self.require_only(("palette", "bleed"), "a PDF, which is at true size")
        self.require_only(SETTINGS_OF[format], "arrays" if format == "arrays" else f"a '.{format}' file")

    def require_no_layout(self, output: str) -> None:
        self.require_only(SERVES.keys() - {"columns", "captions"}, output)

    def require_only(self, usable: Collection[str], output: str) -> None:
        for name, value in vars(self).items():
            if name not in usable and value != getattr(_PLAIN, name):
                option = "no-captions" if name == "captions" else name
                raise StijlError(f"--{option} has no effect on {output}", f"leave it out: it is for {SERVES[name]}")


def require_size(pixels: float, limit: int = MAX_SIZE, what: str = "a picture") -> None:
    if pixels > limit:
        hint = "lower --size or --dpi, or write SVG or PDF, which are sharp at any size"
        raise LimitError(f"{what} of {int(pixels):,} pixels a side is too large; the limit is {limit:,}", hint)


def require_canvases(batch: Batch) -> None:
    """Any other illegal work can be drawn, if its lengths are within the limit."""
    batch.require_canvases("drawn")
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


_PLAIN = Drawing()


def millimetres_per_unit(batch: Batch) -> Floats:
    """For each work, the true size of 1 on its canvas. With no unit that is 1 mm, if it makes a plausible painting."""
    stated = np.array([MILLIMETRES.get(info.unit, np.nan) for info in batch.infos])[batch.info_rows]
    longer = batch.geometry.canvas.max(axis=1)
    assumed = np.where((longer >= PLAUSIBLE_SIDES[0]) & (longer <= PLAUSIBLE_SIDES[1]), 1.0, ASSUMED_SIDE / longer)
    return np.where(np.isnan(stated), assumed, stated)


def mention_assumed_size(batch: Batch) -> None:
    """For output that will be printed or cut."""
    if len(unitless := np.flatnonzero(np.array([not info.unit for info in batch.infos], bool)[batch.info_rows])):
        first = batch[unitless[:1]]
        width, height = first.geometry.canvas[0] * millimetres_per_unit(first)[0]
        notice = "%s has no unit, so it is drawn %.4g x %.4g mm; 'stijl transform --canvas' gives it a true size."
        logging.getLogger("stijl").warning(notice, first.ids[0] or "This work", width, height)
