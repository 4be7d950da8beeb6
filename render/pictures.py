"""Works as the bytes of a picture's file: one work, a contact sheet, or the pages of a PDF."""

import importlib
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, cast

from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError, StijlError, nearest_hint
from stijl.render.drawing import Drawing, mention_assumed_size, require_canvases
from stijl.render.page import Page

FORMATS = ("png", "svg", "pdf")
MAX_ON_SHEET = 1000
MAX_ANNOTATED_ON_SHEET = 120
MAX_PAGES = 10_000
BLOCK = 256  # works drawn at a time
ONE_EACH = "for a file each, put {n} or {id} in the output's name"


class Format(Protocol):
    """What the module of each format offers. Each is imported only when it is asked for."""

    def files(self, batch: Batch, drawing: Drawing) -> Iterator[bytes]: ...
    def page_file(self, page: Page, drawing: Drawing) -> bytes: ...


def draw(batches: Iterable[Batch], format: str, drawing: Drawing) -> bytes:
    """One file of all the works. No more batches are read than it has room for."""
    format = _known(format, drawing)
    as_pages = format == "pdf" and not (drawing.sheet or drawing.columns)
    room = MAX_PAGES if as_pages else MAX_ANNOTATED_ON_SHEET if drawing.annotate else MAX_ON_SHEET
    works = _first(batches, room + 1)
    if not len(works):
        raise StijlError("there are no works to draw")
    if len(works) > room:
        whole, parts = ("PDF", "pages") if as_pages else ("contact sheet", "works")
        raise LimitError(f"too many works for one {whole}; the limit is {room:,} {parts}", ONE_EACH)
    require_canvases(works)
    if len(works) == 1 and not drawing.sheet:
        return next(draw_each(works, format, drawing))
    if as_pages:
        from stijl.render import pdf

        _mention_size(works, format, drawing)
        return pdf.document(works, drawing)
    return _module(format).page_file(_sheet(works, drawing), drawing)


def draw_each(batch: Batch, format: str, drawing: Drawing) -> Iterator[bytes]:
    """A file for each work, in order."""
    module = _module(format := _known(format, drawing))
    require_canvases(batch)
    _mention_size(batch, format, drawing)
    if drawing.sheet:
        yield from (module.page_file(_sheet(work.batch, drawing), drawing) for work in batch)
    elif drawing.annotate:
        from stijl.render.annotation import annotated

        yield from (module.page_file(annotated(work.batch, drawing), drawing) for work in batch)
    else:
        for block in batch.blocks(BLOCK):
            yield from module.files(block, drawing)


def draw_diagram(page: Callable[[Drawing], Page], what: str, format: str, drawing: Drawing) -> bytes:
    """A page that is laid out for one purpose, `what`, so that only its size and palette can be set."""
    name = _named(format)
    drawing.require_only(("size", "palette", *(() if name == "svg" else ["dpi"])), what)
    return _module(name).page_file(page(drawing), drawing)


def _known(format: str, drawing: Drawing) -> str:
    drawing.require_fitting(name := _named(format))
    return name


def _named(format: str) -> str:
    name = format.lower().removeprefix(".")
    if name not in FORMATS:
        raise StijlError(f"'{format}' is no format for a picture", nearest_hint(name, FORMATS))
    return name


def _mention_size(works: Batch, format: str, drawing: Drawing) -> None:
    is_for_print = format == "pdf" or drawing.cut or drawing.dpi
    if is_for_print and not (drawing.size or drawing.sheet or drawing.annotate):
        mention_assumed_size(works)


def _module(format: str) -> Format:
    return cast(Format, importlib.import_module(f"stijl.render.{format}"))


def _first(batches: Iterable[Batch], count: int) -> Batch:
    kept = []
    for batch in batches:
        kept.append(batch[:count])
        if (count := count - len(batch)) <= 0:
            break
    return Batch.join(kept)


def _sheet(works: Batch, drawing: Drawing) -> Page:
    from stijl.render.sheet import sheet

    if drawing.cut or drawing.bleed:
        hint = f"{ONE_EACH}{'' if drawing.cut else ', or write the pages of a PDF'}"
        raise StijlError(f"a contact sheet cannot {'be cut' if drawing.cut else 'have a bleed'}", hint)
    return sheet(works, drawing)
