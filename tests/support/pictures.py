"""Works to draw, other programs' rasterisers, and comparing pictures."""

import io
import subprocess

import numpy as np
import pytest
from PIL import Image

from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.info import Info
from stijl.grammar.words import BLACK, BLUE, FILL_AFTER, FILL_BEFORE, GRAY, HORIZONTAL, RED, VERTICAL, YELLOW

# The primary palette, by the letters in which tests spell pictures out.
LETTERS = {".": 0xFFFFFF, "g": 0xC0C0C0, "r": 0xFF0000, "y": 0xFFFF00, "b": 0x0000FF, "#": 0x000000, "-": 0x808080}


def poster(**info):
    """An A2 work with each kind of gap, a seam, a line along an edge, a change of width and every colour."""
    pieces = [
        Piece(VERTICAL, 120, 0, 594, 12, 20, 16, FILL_BEFORE, FILL_AFTER),
        Piece(VERTICAL, 330, 0, 400, 8, 18),
        Piece(VERTICAL, 330, 400, 594, 14),
        Piece(HORIZONTAL, 200, 0, 420, 16),
        Piece(HORIZONTAL, 400, 120, 420, 10),
        Piece(VERTICAL, 420, 200, 400, 6),
    ]
    paints = [
        Paint(RED, 0, 0, 120, 200),
        Paint(YELLOW, 120, 0, 330, 200),
        Paint(BLUE, 330, 0, 420, 200),
        Paint(BLUE, 0, 200, 120, 301),
        Paint(BLACK, 0, 301, 120, 350),
        Paint(GRAY, 120, 400, 330, 594),
    ]
    return Composition.build((420, 594), pieces, paints, Info(**{"id": "poster", "unit": "mm", **info}))


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def shades(picture):
    return picture.astype(int) @ [1 << 16, 1 << 8, 1]


def spelled(picture):
    letters = {shade: letter for letter, shade in LETTERS.items()}
    return ["".join(letters[shade] for shade in row) for row in shades(picture).tolist()]


def run(*command, given):
    return subprocess.run(list(map(str, command)), input=given, capture_output=True, check=True).stdout


def rasterised(content, format, width, height):
    """A file's first page, as librsvg or Poppler draws it."""
    if format == "svg":
        return pixels(run("rsvg-convert", "-w", width, "-h", height, "-b", "magenta", given=content))
    return pixels(run("pdftoppm", "-singlefile", "-scale-to-x", width, "-scale-to-y", height, "-", given=content))


def assert_alike(actual, expected, folder, slack=0, share=0.0):
    """No more than a share of pixels may be unlike all that lie within `slack` pixels of them in the other picture.

    A failure leaves the two pictures and their difference in the folder.
    """
    assert actual.shape == expected.shape
    wrong = _beyond(actual, expected, slack) | _beyond(expected, actual, slack)
    if wrong.mean() > share:
        difference = np.where(wrong[..., None], np.uint8([255, 0, 255]), expected // 4 + 192)
        for name, picture in (("actual", actual), ("expected", expected), ("difference", difference)):
            Image.fromarray(picture).save(folder / f"{name}.png")
        pytest.fail(f"{wrong.sum()} pixels differ: see actual.png, expected.png and difference.png in {folder}")


def _beyond(one, other, slack):
    """Where a pixel is no blend of those near it in the other picture."""
    padded = np.pad(other, ((slack, slack), (slack, slack), (0, 0)), mode="edge").astype(np.int16)
    height, width, _ = one.shape
    near = [padded[y : y + height, x : x + width] for y in range(2 * slack + 1) for x in range(2 * slack + 1)]
    rounding = 3 if slack else 0
    return ((one < np.min(near, axis=0) - rounding) | (one > np.max(near, axis=0) + rounding)).any(axis=-1)
