"""PNG. A plain work is packed here, band by band, several times faster than Pillow can. Pages go through Pillow."""

import io
import json
import math
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats, Table, owners
from stijl.grammar.words import MILLIMETRES
from stijl.render.drawing import DEFAULT_SIZE, Drawing, millimetres_per_unit, require_size
from stijl.render.page import Label, Page, Plate, Polygon
from stijl.render.palettes import shades_of
from stijl.render.provenance import Record, joint_record, records
from stijl.render.raster import OUTSIDE, Bands, Pixels, bands, hidden_pixels, moved, pixel_ink, rgb, with_bleed

if TYPE_CHECKING:
    from PIL.Image import Image

SIGNATURE = b"\x89PNG\r\n\x1a\n"
TRUE_COLOR, INDEXED, WITH_ALPHA = 2, 3, 6  # colour types
AS_IT_IS, AS_ABOVE = 0, 2  # filters: the second stores a row's difference from the one above
ALPHA = 3  # the channel that a lozenge's palette also has
MAX_PAGE_SIZE = 12_000  # pixels a side, since a page is held in memory whole
SCANLINE_BYTES = 2**22  # compressed at a time
SMOOTHING = 4  # round marks are drawn so many times larger, then reduced


def files(batch: Batch, drawing: Drawing) -> Iterator[bytes]:
    """A file for each work."""
    sizes, bleeds = _sizes(batch, drawing)
    whole = (sizes + 2 * bleeds[:, None]).astype(np.int64)
    require_size(whole.max())
    drawn = moved(with_bleed(pixel_ink(batch, sizes), sizes, bleeds), np.column_stack([bleeds, bleeds]))
    keys, indices = np.unique(
        owners(drawn.offsets) << 24 | shades_of(batch, drawn, drawing.palette), return_inverse=True
    )
    palettes, firsts = rgb(keys & 0xFFFFFF), np.searchsorted(keys >> 24, np.arange(len(batch) + 1))
    indices = indices - firsts[owners(drawn.offsets)]
    index_type = np.uint8 if indices.max() < 255 else np.int32  # a lozenge needs one more
    rows, row_at = bands(drawn, indices.astype(index_type), whole.max(axis=0).tolist(), 0, batch.effort)
    for i, ((width, height), record) in enumerate(zip(whole.tolist(), records(batch), strict=True)):
        first, last = row_at[i, 0], row_at[i, height - 1]
        own, palette = (
            Bands(rows[first : last + 1, :width], row_at[i, :height] - first),
            palettes[firsts[i] : firsts[i + 1]],
        )
        if batch.geometry.lozenge[i]:
            palette = np.column_stack(
                [np.vstack([palette, rgb(np.array(OUTSIDE))]), np.full(len(palette) + 1, 255, np.uint8)]
            )
            palette[-1, ALPHA] = 0
            scanlines = _lozenge_scanlines(own, palette, sizes[i], bleeds[i])
        else:
            scanlines = _scanlines(own, palette)
        yield _file((width, height), palette, scanlines, _notes(record, drawing.dpi))


def _sizes(batch: Batch, drawing: Drawing) -> tuple[Floats, Floats]:
    """In whole pixels: each canvas, and its bleed."""
    canvas = batch.geometry.canvas * millimetres_per_unit(batch)[:, None]
    whole = canvas + 2 * drawing.bleed
    if drawing.dpi and not drawing.size:
        per_millimetre = np.full(len(batch), drawing.dpi / MILLIMETRES["in"])
        require_size(np.rint(whole.max() * per_millimetre[0]))
    else:
        per_millimetre = (drawing.size or DEFAULT_SIZE) / whole.max(axis=1)
    bleeds = np.rint(drawing.bleed * per_millimetre)
    return np.maximum(np.rint(whole * per_millimetre[:, None]) - 2 * bleeds[:, None], 1), bleeds


def _file(
    size: tuple[int, int], palette: Pixels, scanlines: Iterable[Pixels], notes: list[tuple[bytes, bytes]]
) -> bytes:
    is_indexed, has_alpha = len(palette) <= 256, palette.shape[1] > ALPHA
    depth, kind = 4 if len(palette) <= 16 else 8, INDEXED if is_indexed else WITH_ALPHA if has_alpha else TRUE_COLOR
    compressor = zlib.compressobj(1, memLevel=4, strategy=zlib.Z_RLE)
    chunks = [
        (b"IHDR", struct.pack(">IIBBBBB", *size, depth, kind, 0, 0, 0)),
        *([(b"PLTE", palette[:, :ALPHA].tobytes())] if is_indexed else []),
        *([(b"tRNS", palette[:, ALPHA].tobytes())] if is_indexed and has_alpha else []),
        *notes,
        (b"IDAT", b"".join([*(compressor.compress(block.data) for block in scanlines), compressor.flush()])),
        (b"IEND", b""),
    ]
    return SIGNATURE + b"".join([_chunk(name, data) for name, data in chunks])


def _chunk(name: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4)


def _packed(rows: Table, palette: Pixels) -> Pixels:
    """Rows of palette entries as they are stored, and then a row that repeats the one above."""
    packed = palette[rows].reshape(len(rows), -1) if len(palette) > 256 else rows
    if len(palette) <= 16:
        packed = rows[:, ::2] << 4
        packed[:, : rows.shape[1] // 2] |= rows[:, 1::2]
    scanlines = np.zeros((len(packed) + 1, 1 + packed.shape[1]), np.uint8)
    scanlines[:-1, 0], scanlines[:-1, 1:], scanlines[-1, 0] = AS_IT_IS, packed, AS_ABOVE
    return scanlines


def _scanlines(picture: Bands, palette: Pixels) -> Iterator[Pixels]:
    """A row that repeats is stored as zeros, so run lengths alone compress the picture well."""
    scanlines, order = _packed(picture.rows, palette), picture.row_at.copy()
    order[1:][order[1:] == order[:-1]] = len(picture.rows)
    step = SCANLINE_BYTES // scanlines.shape[1]
    return (scanlines.take(order[y : y + step], axis=0) for y in range(0, len(order), step))


def _lozenge_scanlines(picture: Bands, palette: Pixels, size: Floats, bleed: float) -> Iterator[Pixels]:
    """No row repeats, since each is cut to its own length. What is cut takes the palette's last entry."""
    columns = np.arange(picture.rows.shape[1]) - bleed
    for y in range(0, len(picture.row_at), step := SCANLINE_BYTES // len(columns)):
        rows = picture.rows.take(picture.row_at[y : y + step], axis=0)
        np.putmask(rows, hidden_pixels(size, columns, np.arange(len(rows)) + y - bleed, bleed), len(palette) - 1)
        yield _packed(rows, palette)[:-1]


def _notes(record: Record, dpi: float | None) -> list[tuple[bytes, bytes]]:
    """Chunks for the resolution and the provenance. The nulls mark text as uncompressed and of no stated language."""
    notes = [(b"tEXt", b"Software\0Stijl"), (b"tEXt", b"Stijl\0" + json.dumps(record).encode())]
    if "title" in record:
        notes.append((b"iTXt", b"Title\0\0\0\0\0" + record["title"].replace("\0", " ").encode(errors="replace")))
    if dpi:
        per_metre = round(dpi / MILLIMETRES["in"] * 1000)
        notes.append((b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1)))
    return notes


def page_file(page: Page, drawing: Drawing) -> bytes:
    from PIL import Image, ImageDraw, PngImagePlugin

    from stijl.render.fonts import letter

    require_size(max(page.size), MAX_PAGE_SIZE, "a sheet or annotated picture")
    image = Image.new("RGB", page.size, f"#{page.ground:06x}")
    drawn = moved(pixel_ink(page.works, page.sizes), page.corners)
    shades = rgb(shades_of(page.works, drawn, drawing.palette))
    for box, shade in zip(drawn.boxes.astype(int).tolist(), shades.tolist(), strict=True):
        image.paste(tuple(shade), box)
    for i in np.flatnonzero(page.works.geometry.lozenge):
        hidden = hidden_pixels(page.sizes[i], np.arange(page.sizes[i, 0]), np.arange(page.sizes[i, 1]))
        image.paste(f"#{page.ground:06x}", tuple(page.corners[i].astype(int).tolist()), Image.fromarray(hidden))
    pen = ImageDraw.Draw(image)
    for mark in page.marks:
        if isinstance(mark, Label):
            letter(pen, mark, f"#{mark.shade:06x}")
        elif isinstance(mark, Polygon):
            pen.polygon([(x - 0.5, y - 0.5) for x, y in mark.corners], *_names(mark))
        elif mark.radius:
            _round_plate(image, mark)
        else:
            left, top, right, bottom = map(round, mark[:4])
            if left < right and top < bottom:
                pen.rectangle((left, top, right - 1, bottom - 1), *_names(mark), width=round(mark.rim_width))
    notes, file = PngImagePlugin.PngInfo(), io.BytesIO()
    for name, data in _notes(joint_record(page.works), None):
        notes.add(name, data)
    image.save(file, "PNG", pnginfo=notes, compress_level=3, dpi=drawing.dpi and (drawing.dpi, drawing.dpi))
    return file.getvalue()


def _names(plate: Plate | Polygon) -> tuple[str | None, str | None]:
    fill, rim = (None if shade is None else f"#{shade:06x}" for shade in (plate.fill, plate.rim))
    return fill, rim


def _round_plate(image: "Image", plate: Plate) -> None:
    from PIL import Image, ImageDraw

    corner = math.floor(plate.left), math.floor(plate.top)
    box = [round((side - origin) * SMOOTHING) for side, origin in zip(plate[:4], corner * 2, strict=True)]
    large = Image.new("RGBA", (box[2] + SMOOTHING, box[3] + SMOOTHING))
    rim_width = round(plate.rim_width * SMOOTHING)
    ImageDraw.Draw(large).rounded_rectangle(box, plate.radius * SMOOTHING, *_names(plate), width=rim_width)
    smooth = large.reduce(SMOOTHING)
    image.paste(smooth, corner, smooth)
