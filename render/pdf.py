"""PDF: works at true size, a page each, with trim and bleed boxes. A palette's CMYK stays CMYK."""

import functools
import io
import json
import math
from collections.abc import Iterable, Iterator, Sequence

from PIL import Image, ImageDraw
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError
from stijl.grammar.geometry import Floats
from stijl.grammar.ink import ink
from stijl.grammar.lozenges import Corner
from stijl.render import fonts
from stijl.render.drawing import Drawing, millimetres_per_unit
from stijl.render.page import Label, Page, Plate, Polygon
from stijl.render.palettes import Cmyk, Palette, shades_of
from stijl.render.provenance import joint_record
from stijl.render.raster import with_bleed
from stijl.render.shapes import fills

MAX_SIDE = 14_400  # points; Acrobat opens no larger page
SCREEN_DPI = 96
LETTERING_SIZE = 96  # pixels, for text that is set as an image


def files(batch: Batch, drawing: Drawing) -> Iterator[bytes]:
    """A file for each work."""
    return (document(work.batch, drawing) for work in batch)


def document(works: Batch, drawing: Drawing) -> bytes:
    """A page for each work."""
    pdf = _begin(works)
    if drawing.annotate:
        from stijl.render.annotation import annotated

        for work in works:
            _add_page(pdf, annotated(work.batch, drawing), drawing)
    else:
        _add_true_size_pages(pdf, works, drawing)
    return bytes(pdf.getpdfdata())


def page_file(page: Page, drawing: Drawing) -> bytes:
    pdf = _begin(page.works)
    _add_page(pdf, page, drawing)
    return bytes(pdf.getpdfdata())


@functools.cache
def _font_name() -> str:
    registerFont(TTFont("DejaVuSans", fonts.main_font()))
    return "DejaVuSans"


def _begin(works: Batch) -> Canvas:
    # With the default font, every page would name a Helvetica that is not embedded, and printers reject that.
    pdf, record = Canvas(io.BytesIO(), invariant=True, initialFontName=_font_name()), joint_record(works)
    pdf.setTitle(fonts.one_line(record.get("title") or record.get("id", "")))
    pdf.setAuthor("")
    pdf.setSubject("")
    pdf.setCreator("Stijl")
    pdf.setKeywords(json.dumps(record))
    return pdf


def _add_true_size_pages(pdf: Canvas, works: Batch, drawing: Drawing) -> None:
    millimetres, bleed = millimetres_per_unit(works), drawing.bleed * mm
    sizes = works.geometry.canvas * millimetres[:, None] * mm + 2 * bleed
    if sizes.max() > MAX_SIDE:
        message = f"a page of {sizes.max() / mm:,.0f} mm is too large for PDF; the limit is {MAX_SIDE / mm:,.0f} mm"
        raise LimitError(message, "write SVG, or make the canvas smaller with 'stijl transform --canvas'")
    shapes = _shapes(works, drawing.palette, drawing.bleed / millimetres)
    for (width, height), scale, shape in zip(sizes.tolist(), (millimetres * mm).tolist(), shapes, strict=True):
        pdf.setPageSize((width, height))
        pdf.setBleedBox((0, 0, width, height))
        pdf.setTrimBox((bleed, bleed, width - bleed, height - bleed))
        pdf.transform(scale, 0, 0, -scale, bleed, height - bleed)
        _paint(pdf, shape)
        pdf.showPage()


def _add_page(pdf: Canvas, page: Page, drawing: Drawing) -> None:
    (width, height), scale = page.size, min(72 / (drawing.dpi or SCREEN_DPI), MAX_SIDE / max(page.size))
    pdf.setPageSize((width * scale, height * scale))
    pdf.transform(scale, 0, 0, -scale, 0, height * scale)
    _plate(pdf, Plate(0, 0, width, height, page.ground))
    shapes = _shapes(page.works, drawing.palette, 0 * page.sizes[:, 0])
    for corner, (across, down), shape in zip(
        page.corners, page.sizes / page.works.geometry.canvas, shapes, strict=True
    ):
        pdf.saveState()
        pdf.transform(across, 0, 0, down, *corner)
        _paint(pdf, shape)
        pdf.restoreState()
    for mark in page.marks:
        if isinstance(mark, Label):
            _label(pdf, mark)
        else:
            _plate(pdf, mark)
    pdf.showPage()


Fill = tuple[int | Cmyk, list[list[Corner]]]  # a shade or inks, and the outlines that are filled with it as one path


def _shapes(works: Batch, palette: Palette, bleeds: Floats) -> Iterator[list[Fill]]:
    drawn = with_bleed(ink(works.geometry, works.effort, bridged=True), works.geometry.canvas, bleeds)
    inks, shades = [swatch and swatch.cmyk for swatch in palette.swatches], shades_of(works, drawn, palette)
    for i, bleed in enumerate(bleeds):
        yield [(inks[drawn.colors[row]] or int(shades[row]), own) for row, own in fills(works, drawn, i, bleed)]


def _paint(pdf: Canvas, shape: list[Fill]) -> None:
    for color, outlines in shape:
        if isinstance(color, int):
            pdf.setFillColorRGB(*_fractions(color))
        else:
            pdf.setFillColorCMYK(*(share / 100 for share in color))
        pdf.drawPath(_path(pdf, outlines), stroke=False, fill=True, fillMode=FILL_NON_ZERO)


def _path(pdf: Canvas, outlines: Iterable[Sequence[Corner]]) -> PDFPathObject:
    path = pdf.beginPath()
    for corners in outlines:
        (left, top), _, (right, bottom) = corners[:3]
        if corners[1::2] == [(right, top), (left, bottom)] and len(corners) == 4:
            path.rect(left, top, right - left, bottom - top)
            continue
        path.moveTo(left, top)
        for corner in corners[1:]:
            path.lineTo(*corner)
        path.close()
    return path


def _fractions(shade: int) -> list[float]:
    return [channel / 255 for channel in shade.to_bytes(3)]


def _plate(pdf: Canvas, plate: Plate | Polygon) -> None:
    pdf.setFillColorRGB(*_fractions(plate.fill or 0))
    pdf.setStrokeColorRGB(*_fractions(plate.rim or 0))
    pdf.setLineWidth(plate.rim_width if isinstance(plate, Plate) else 1)
    painted = {"stroke": int(plate.rim is not None), "fill": int(plate.fill is not None)}
    if isinstance(plate, Plate):
        pdf.roundRect(*plate.along_rim(), **painted)
    else:
        pdf.drawPath(_path(pdf, [plate.corners]), **painted)


def _label(pdf: Canvas, label: Label) -> None:
    pdf.saveState()
    pdf.transform(1, 0, 0, -1, fonts.left_end(label), label.y)
    if fonts.is_plain(label.text):
        pdf.setFillColorRGB(*_fractions(label.shade))
        pdf.setFont(_font_name(), label.size)
        pdf.drawString(0, 0, label.text)
    else:  # reportlab neither joins letters nor embeds most fonts of other scripts, and Pillow does both
        size = math.ceil(fonts.text_width(label.text, LETTERING_SIZE)) + 1, LETTERING_SIZE * 3 // 2
        image, mask = Image.new("RGB", size, f"#{label.shade:06x}"), Image.new("L", size)
        fonts.letter(ImageDraw.Draw(mask), Label(label.text, 0, 1.1 * LETTERING_SIZE, LETTERING_SIZE, 0), 255)
        image.putalpha(mask)
        pdf.scale(label.size / LETTERING_SIZE, label.size / LETTERING_SIZE)
        pdf.drawImage(ImageReader(image), 0, -0.4 * LETTERING_SIZE, mask="auto")
    pdf.restoreState()
