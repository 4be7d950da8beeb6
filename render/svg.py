"""SVG: a work at true size, its cut shapes, or a page. Each file carries the source of its works."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.captions import captions
from stijl.grammar.formats.shades import PALETTE_NAMES, shade_text
from stijl.grammar.geometry import Floats
from stijl.grammar.ink import BOTTOM, LEFT, LINE, RIGHT, TOP, Ink, ink
from stijl.grammar.language.writing import write, write_each
from stijl.grammar.lozenges import Corner, outline
from stijl.grammar.words import MILLIMETRES
from stijl.render.drawing import DEFAULT_SIZE, Drawing, millimetres_per_unit
from stijl.render.page import Label, Mark, Page, Polygon
from stijl.render.palettes import shades_of
from stijl.render.raster import with_bleed
from stijl.render.shapes import fills
from stijl.render.source import NAMESPACE, SVG, carried_by, checksum_of

OUTLINE, OUTLINE_SIDES = "M%g %gH%gV%gH%gz", [LEFT, TOP, RIGHT, BOTTOM, LEFT]
LAYER = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" inkscape:groupmode="layer"'
HAIRLINE = 0.025  # mm; laser cutters take a stroke this thin for a cut
FONTS = "'DejaVu Sans', Verdana, sans-serif"
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def files(batch: Batch, drawing: Drawing) -> Iterator[bytes]:
    """A file for each work."""
    canvas, millimetres = batch.geometry.canvas, millimetres_per_unit(batch)
    bleeds = drawing.bleed / millimetres
    drawn = with_bleed(ink(batch.geometry, batch.effort, bridged=not drawing.cut), canvas, bleeds)
    bodies = (
        _layers(batch, drawn, drawing, HAIRLINE / millimetres, bleeds)
        if drawing.cut
        else _shapes(batch, drawn, drawing, bleeds)
    )
    titles = [_title(info.title) for info in batch.infos]
    parts = (
        _openings(batch, drawing, millimetres, bleeds),
        batch.info_rows.tolist(),
        captions(batch),
        write_each(batch),
        bodies,
    )
    for opening, row, caption, source, body in zip(*parts, strict=True):
        checksum = _checksum(body) if drawing.cut else checksum_of(body)
        yield f"{opening}{titles[row]}<desc>{caption}</desc>\n{_metadata(source, checksum)}{body}</svg>\n".encode()


def page_file(page: Page, drawing: Drawing) -> bytes:
    works, (width, height) = page.works, page.size
    shapes = _shapes(works, ink(works.geometry, works.effort, bridged=True), drawing, np.zeros(len(works)))
    placings = np.hstack([page.corners, page.sizes / works.geometry.canvas]).tolist()
    parts = [
        f'<rect width="{width}" height="{height}" fill="#{page.ground:06x}"/>\n',
        *(
            f'<g transform="translate({x:g} {y:g}) scale({across:g} {down:g})">\n{shape}</g>\n'
            for (x, y, across, down), shape in zip(placings, shapes, strict=True)
        ),
        f'<g font-family="{FONTS}">\n',
        *map(_mark, page.marks),
        "</g>\n",
    ]
    opening, body = _opening(width, height, "", 0, width, height), "".join(parts)
    listed = "\n".join(f"{_text(id)}: {caption}" for id, caption in zip(works.ids, captions(works), strict=True))
    return f"{opening}<desc>{listed}</desc>\n{_metadata(write(works), _checksum(body))}{body}</svg>\n".encode()


def _openings(batch: Batch, drawing: Drawing, millimetres: Floats, bleeds: Floats) -> Iterator[str]:
    """True size, unless a size in pixels is asked for, or nothing speaks of a true one."""
    for_print = drawing.bleed or drawing.cut
    units = ["" if drawing.size else info.unit or ("mm" if for_print else "") for info in batch.infos]
    whole = batch.geometry.canvas + 2 * bleeds[:, None]
    true_scales = millimetres / np.array([MILLIMETRES.get(unit, np.nan) for unit in units])[batch.info_rows]
    scales = np.where(np.isnan(true_scales), (drawing.size or DEFAULT_SIZE) / whole.max(axis=1), true_scales)
    rows = np.column_stack([whole * scales[:, None], 0 - bleeds, whole]).tolist()
    for row, (width, height, origin, across, down) in zip(batch.info_rows.tolist(), rows, strict=True):
        yield _opening(width, height, units[row], origin, across, down)


def _opening(width: float, height: float, unit: str, origin: float, across: float, down: float) -> str:
    size, view = f'width="{width:g}{unit}" height="{height:g}{unit}"', f"{origin:g} {origin:g} {across:g} {down:g}"
    return f'<svg xmlns="{SVG}" {size} viewBox="{view}">\n'


def _text(text: str) -> str:
    return escape(text if text.replace("\n", "").isprintable() else NOT_IN_XML.sub("\ufffd", text), quote=False)


def _title(title: str) -> str:
    return f"<title>{_text(title)}</title>\n" if title else ""


def _metadata(source: str, checksum: str) -> str:
    return f'<metadata><source xmlns="{NAMESPACE}" shapes="{checksum}">\n{_text(source)}</source></metadata>\n'


def _checksum(body: str) -> str:
    return carried_by(f'<svg xmlns="{SVG}">{_metadata("", "")}{body}</svg>'.encode(), "").present_checksum


@functools.lru_cache(4096)
def _path(shade: int, outlines: int = 1) -> str:
    return f'<path fill="#{shade:06x}" d="{OUTLINE * outlines}"/>\n' if outlines else ""


def _shapes(batch: Batch, drawn: Ink, drawing: Drawing, bleeds: Floats) -> Iterator[str]:
    """Each work's paths. Those of a plain work, whose lines come last as one path, are filled into a template."""
    shades = shades_of(batch, drawn, drawing.palette).tolist()
    numbers, each = tuple(drawn.boxes[:, OUTLINE_SIDES].ravel().tolist()), len(OUTLINE_SIDES)
    line_counts = np.add.reduceat(drawn.colors == LINE, drawn.offsets[:-1], dtype=np.int64).tolist()
    works = zip(itertools.pairwise(drawn.offsets.tolist()), line_counts, batch.is_plain.tolist(), strict=True)
    for i, ((start, end), lines, is_plain) in enumerate(works):
        if is_plain:
            template = "".join(map(_path, shades[start : end - lines])) + _path(shades[end - 1], lines)
            yield template % numbers[each * start : each * end]
        else:
            paths = (
                (shades[row], "".join(map(_ring, outlines))) for row, outlines in fills(batch, drawn, i, bleeds[i])
            )
            yield "".join(f'<path fill="#{shade:06x}" d="{outlines}"/>\n' for shade, outlines in paths)


def _layers(batch: Batch, drawn: Ink, drawing: Drawing, hairlines: Floats, bleeds: Floats) -> Iterator[str]:
    """Each work's cut shapes. A layer has the shade of its colour's largest box."""
    from stijl.render.cut import cut_shapes

    shades = shades_of(batch, drawn, drawing.palette)
    areas = np.prod(drawn.boxes[:, RIGHT:] - drawn.boxes[:, :RIGHT], axis=1)
    for i, ((start, end), hairline) in enumerate(zip(itertools.pairwise(drawn.offsets), hairlines, strict=True)):
        parts, colors, canvas = [], drawn.colors[start:end], batch.geometry.canvas[i].tolist()
        within = outline(drawn.boxes[start].tolist(), canvas, bleeds[i]) if batch.geometry.lozenge[i] else None
        for color, shapes in cut_shapes(drawn.boxes[start:end], colors, within).items():
            largest = start + np.argmax(areas[start:end] * (colors == color))
            shade, name = shade_text(int(shades[largest])), PALETTE_NAMES[color]
            look = f'fill="{shade}" fill-rule="evenodd" stroke="{shade}" stroke-width="{hairline:g}"'
            outlines = ["".join(_ring(ring.tolist(), 12) for ring in rings) for rings in shapes]
            parts.append(f'<g id="{name}" {LAYER} inkscape:label="{name}" {look}>\n')
            parts += [f'<path d="{d}"/>\n' for d in (["".join(outlines)] if color == LINE else outlines)]
            parts.append("</g>\n")
        yield "".join(parts)


def _ring(corners: Sequence[Corner], digits: int = 6) -> str:
    return "M" + "L".join([f"{x:.{digits}g} {y:.{digits}g}" for x, y in corners]) + "Z"


def _mark(mark: Mark) -> str:
    if isinstance(mark, Label):
        look = f'font-size="{mark.size:.4g}" fill="#{mark.shade:06x}" text-anchor="{mark.anchor}"'
        return f'<text x="{mark.x:g}" y="{mark.y:g}" {look}>{_text(mark.text)}</text>\n'
    fill = "none" if mark.fill is None else f"#{mark.fill:06x}"
    if isinstance(mark, Polygon):
        rim = "none" if mark.rim is None else f"#{mark.rim:06x}"
        return f'<path fill="{fill}" stroke="{rim}" d="{_ring(mark.corners)}"/>\n'
    x, y, width, height, radius = mark.along_rim()
    rim = "" if mark.rim is None else f' stroke="#{mark.rim:06x}" stroke-width="{mark.rim_width:.3g}"'
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius:.4g}" fill="{fill}"{rim}/>\n'
