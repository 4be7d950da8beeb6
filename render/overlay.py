"""An extracted composition drawn over its photograph, in the photograph's own perspective."""

import io
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, ImageOps, PngImagePlugin

from stijl.grammar import lozenges
from stijl.grammar.batch import Composition
from stijl.grammar.geometry import Floats
from stijl.grammar.ink import NO_PIECE, ink
from stijl.grammar.legality import find_faults
from stijl.grammar.words import COLORS, WHITE
from stijl.render.fonts import main_font, one_line

Box = Sequence[float]  # left, top, right, bottom

SIDE, THUMBNAIL = 1400, 560
SMOOTHING = 2  # outlines are drawn this many times too large, and reduced
CANVAS, LINES, DOUBT, FAULT = "#00b7ff", "#00e05a", "#ff8c00", "#ff00c8"  # none of which a painting has


def overlay(
    photograph: NDArray[np.uint8],
    corners: Floats,
    work: Composition,
    doubts: Sequence[tuple[Box, float]],
    side: int | None = None,
) -> bytes:
    """A PNG. `corners` are the work's, clockwise from its top left, as shares of the photograph's width and height.

    Lines and insets are outlined, colours named, doubtful boxes marked with their confidence, and violations ringed.
    """
    scale = (side or SIDE) / max(photograph.shape[:2])
    size = max(round(photograph.shape[1] * scale), 1), max(round(photograph.shape[0] * scale), 1)
    layer = Image.new("RGBA", (size[0] * SMOOTHING, size[1] * SMOOTHING))
    pen, unit = ImageDraw.Draw(layer), 2 * SMOOTHING
    font = ImageFont.truetype(main_font(), 9 * unit)
    homography = _homography(work.canvas, corners * layer.size)

    def place(x: float, y: float) -> tuple[float, float]:
        across, down, depth = homography @ (x, y, 1)
        return across / depth, down / depth

    def outline(box: Box, color: str, width: int) -> None:
        left, top, right, bottom = box
        whole = [(left, top), (right, top), (right, bottom), (left, bottom)]
        if ring := [place(*corner) for corner in (lozenges.outline(box, work.canvas) if work.lozenge else whole)]:
            pen.line([*ring, *ring[:2]], color, width, joint="curve")

    def label(box: Box, text: str, color: str, anchor: str) -> None:
        corners = (work.lozenge and lozenges.outline(box, work.canvas)) or np.reshape(box, (2, 2))
        x, y = np.clip(place(*np.mean(corners, axis=0)), 18 * unit, np.subtract(layer.size, 18 * unit))
        pen.text((x, y), text, color, font, anchor, stroke_width=unit, stroke_fill="black")

    drawn = ink(work.batch.geometry, work.batch.effort)
    colored: list[tuple[Box, str]] = [
        (paint[1:5], COLORS[paint.color]) for paint in work.paints if paint.color != WHITE
    ]
    for box, _ in colored:
        outline(box, "white", unit // 2)
    for box in drawn.boxes[drawn.pieces != NO_PIECE].tolist():
        outline(box, LINES, unit)
    outline((0, 0, *work.canvas), CANVAS, unit)
    for box, confidence in doubts:
        outline(box, DOUBT, 2 * unit)
        label(box, f"{confidence:.0%}", DOUBT, "ma")
    for box, name in colored:
        label(box, name, "white", "md")
    for fault in find_faults(work.batch):
        pen.circle(place(fault["x"], fault["y"]), 10 * unit, outline=FAULT, width=2 * unit)

    picture, marks = Image.fromarray(photograph).resize(size), layer.reduce(SMOOTHING)
    picture.paste(marks, mask=marks)
    return _png(picture)


def _homography(canvas: tuple[float, float], corners: Floats) -> Floats:
    """The projection that takes the canvas's corners to these."""
    (width, height), points = canvas, np.column_stack([corners, np.ones(4)])
    bases = []
    for four in (np.array([(0, 0, 1), (width, 0, 1), (width, height, 1), (0, height, 1)]), points):
        bases.append(four[:3].T * np.linalg.solve(four[:3].T, four[3]))
    return np.asarray(bases[1] @ np.linalg.inv(bases[0]))


def thumbnail(png: bytes, caption: str) -> Image.Image:
    picture = ImageOps.pad(Image.open(io.BytesIO(png)), (THUMBNAIL, THUMBNAIL), color="gray")
    font = ImageFont.truetype(main_font(), 18)
    ImageDraw.Draw(picture).text((6, 4), one_line(caption), "white", font, stroke_width=2, stroke_fill="black")
    return ImageOps.expand(picture, 4, "gray")


def contact_sheet(thumbnails: Sequence[Image.Image]) -> bytes:
    columns, side = math.ceil(math.sqrt(len(thumbnails))), thumbnails[0].width
    sheet = Image.new("RGB", (columns * side, math.ceil(len(thumbnails) / columns) * side), "gray")
    for number, picture in enumerate(thumbnails):
        sheet.paste(picture, (number % columns * side, number // columns * side))
    return _png(sheet)


def _png(picture: Image.Image) -> bytes:
    file, notes = io.BytesIO(), PngImagePlugin.PngInfo()
    notes.add_text("Software", "Stijl")
    picture.save(file, "PNG", pnginfo=notes, compress_level=2)
    return file.getvalue()
