"""Pictures in memory: the bytes of a file, arrays of pixels, and what Jupyter shows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, overload

from stijl.grammar.batch import Batch, Composition
from stijl.render import arrays, pictures
from stijl.render.drawing import Drawing
from stijl.render.raster import Pixels

Works = Batch | Composition | Iterable[Batch | Composition]

MOST_IN_NOTEBOOK = 24


def draw(works: Works, format: str = "png", drawing: Drawing | None = None, **settings: Any) -> bytes:
    """A picture as the bytes of a PNG, SVG or PDF file. Several works make a contact sheet, or a PDF's pages.

    The settings are the options of `stijl render`: `size`, `dpi`, `palette`, `annotate`, `bleed`, `cut`, `sheet`,
    `columns` and `captions`.
    """
    return pictures.draw(Batch.each(works), format, replace(drawing or Drawing(), **settings))


@overload
def to_arrays(works: Works, size: int = ..., *, masks: Literal[False] = ..., **settings: Any) -> Pixels: ...
@overload
def to_arrays(works: Works, size: int = ..., *, masks: Literal[True], **settings: Any) -> arrays.Arrays: ...
def to_arrays(
    works: Works, size: int = arrays.DEFAULT_SIDE, *, masks: bool = False, jobs: int | None = None, **settings: Any
) -> Pixels | arrays.Arrays:
    """The works as uint8 RGB, indexed by work, y, x and channel. With `masks`, a tuple of images, colours and orders.

    Each work keeps its shape, on gray padding, unless `stretch=True`. `palette` is as for `draw`.
    """
    drawn = arrays.to_arrays(Batch.join(works), Drawing(size=size, masks=masks, **settings), jobs)
    return drawn if masks else drawn.images


def notebook_picture(batch: Batch) -> str:
    """An SVG that suits a notebook's column."""
    from stijl.render import svg
    from stijl.render.sheet import sheet

    if len(batch) == 1:
        return draw(batch, "svg", size=400).decode()
    footnote = f"The first {MOST_IN_NOTEBOOK} of {len(batch):,} works" if len(batch) > MOST_IN_NOTEBOOK else ""
    drawing = Drawing(size=min(960, 320 * len(batch)))
    return svg.page_file(sheet(batch[:MOST_IN_NOTEBOOK], drawing, footnote), drawing).decode()
