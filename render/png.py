"""PNG. A plain work is packed here, band by band, several times faster than Pillow can. Pages go through Pillow."""

import io
import json
import math
import struct
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.geometry import Floats, Ints, Table, owners
from stijl.grammar.words import MILLIMETRES
from stijl.render.drawing import DEFAULT_SIZE, Drawing, millimetres_per_unit, require_size
from stijl.render.page import Label, Page, Plate
from stijl.render.palettes import shades_of
from stijl.render.provenance import Record, joint_record, records
from stijl.render.raster import Pixels, bands, moved, pixel_ink, rgb, with_bleed

if TYPE_CHECKING:
    from PIL.Image import Image

SIGNATURE = b"\x89PNG\r\n\x1a\n"
TRUE_COLOR, INDEXED = 2, 3  # colour types
AS_IT_IS, AS_ABOVE = 0, 2  # filters: the second stores a row's difference from the one above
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
    index_type = np.uint8 if indices.max() < 256 else np.int32
    rows, row_at = bands(drawn, indices.astype(index_type), whole.max(axis=0).tolist(), 0, batch.effort)
    for i, ((width, height), record) in enumerate(zip(whole.tolist(), records(batch), strict=True)):
        first, last = row_at[i, 0], row_at[i, height - 1]
        picture = rows[first : last + 1, :width], row_at[i, :height], palettes[firsts[i] : firsts[i + 1]]
        yield _file(*picture, _notes(record, drawing.dpi))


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


def _file(rows: Table, row_at: Ints, palette: Pixels, notes: list[tuple[bytes, bytes]]) -> bytes:
    height, width = len(row_at), rows.shape[1]
    packed: Table
    if len(palette) > 256:
        depth, kind, packed = 8, TRUE_COLOR, palette[rows].reshape(len(rows), -1)
    elif len(palette) > 16:
        depth, kind, packed = 8, INDEXED, rows
    else:
        depth, kind, packed = 4, INDEXED, rows[:, ::2] << 4
        packed[:, : width // 2] |= rows[:, 1::2]
    chunks = [
        (b"IHDR", struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, 0)),
        *([(b"PLTE", palette.tobytes())] if kind == INDEXED else []),
        *notes,
        (b"IDAT", _compressed(packed, row_at - row_at[0])),
        (b"IEND", b""),
    ]
    return SIGNATURE + b"".join([_chunk(name, data) for name, data in chunks])


def _chunk(name: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4)


def _compressed(packed: Table, row_at: Ints) -> bytes:
    """A row that repeats is stored as zeros, so run lengths alone compress the picture well."""
    scanlines = np.zeros((len(packed) + 1, 1 + packed.shape[1]), np.uint8)
    scanlines[:-1, 0], scanlines[:-1, 1:], scanlines[-1, 0] = AS_IT_IS, packed, AS_ABOVE
    order = row_at.copy()
    order[1:][row_at[1:] == row_at[:-1]] = len(packed)
    compressor, step = zlib.compressobj(1, memLevel=4, strategy=zlib.Z_RLE), SCANLINE_BYTES // scanlines.shape[1]
    parts = [compressor.compress(scanlines.take(order[y : y + step], axis=0).data) for y in range(0, len(order), step)]
    return b"".join([*parts, compressor.flush()])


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
    pen = ImageDraw.Draw(image)
    for mark in page.marks:
        if isinstance(mark, Label):
            letter(pen, mark, f"#{mark.shade:06x}")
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


def _names(plate: Plate) -> tuple[str | None, str | None]:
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
