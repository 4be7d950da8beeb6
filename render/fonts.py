"""Fonts for lettering: DejaVu Sans, which comes with matplotlib, and the system's for the scripts that it lacks."""

import contextlib
import functools
import importlib.util
import itertools
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from PIL import ImageDraw, ImageFont

from stijl.render.page import Label

MEASURING_SIZE = 64
LATIN_END = "\u0250"  # DejaVu Sans has every letter before this one
LONGEST = 300  # letters; no more can fit on a line


@functools.cache
def main_font() -> Path:
    """Found without importing matplotlib, which takes longer than drawing a sheet."""
    package = importlib.util.find_spec("matplotlib")
    assert package and package.origin
    return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"


@functools.lru_cache(256)
def _font(path: Path, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


@functools.cache
def _letters_in(path: Path) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with contextlib.suppress(Exception), TTFont(path, fontNumber=0, lazy=True) as font:  # any file can be among them
        _font(path, MEASURING_SIZE)  # a font of bitmaps has no such size
        return frozenset(font.getBestCmap())
    return frozenset()


@functools.cache
def _system_fonts() -> list[Path]:
    """Plain sans-serif faces come first."""
    from matplotlib.font_manager import findSystemFonts

    def rank(path: Path) -> tuple[bool, bool, str]:
        name = path.stem.lower()
        return any(word in name for word in ("bold", "italic", "oblique", "light", "thin")), "sans" not in name, name

    return sorted(map(Path, findSystemFonts()), key=rank)


@functools.cache
def _font_for(letter: str) -> Path:
    if letter < LATIN_END or ord(letter) in _letters_in(main_font()):
        return main_font()
    return next((path for path in _system_fonts() if ord(letter) in _letters_in(path)), main_font())


def _runs(text: str) -> Iterator[tuple[Path, str]]:
    return ((path, "".join(letters)) for path, letters in itertools.groupby(text, _font_for))


def is_plain(text: str) -> bool:
    """Whether the main font can set the text letter by letter, from left to right."""
    shaped = any(unicodedata.bidirectional(letter) in ("R", "AL", "NSM") for letter in text)
    return not shaped and all(path == main_font() for path, _ in _runs(text))


def one_line(text: str) -> str:
    kept = (" " if unicodedata.category(letter) in ("Cc", "Cs", "Cn") else letter for letter in text[:LONGEST])
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def text_width(text: str, size: float) -> float:
    return sum(_font(path, MEASURING_SIZE).getlength(run) for path, run in _runs(text)) * size / MEASURING_SIZE


def shortened(text: str, size: float, width: float, keeps_end: bool = False) -> str:
    """The text on one line, cut with an ellipsis where it is too wide."""
    text = shown = one_line(text)
    while text and (needed := text_width(shown, size)) > width:
        kept = min(len(text) - 1, int(len(text) * width / needed) + 1)
        text = (text[len(text) - kept :] if keeps_end else text[:kept]).strip()
        shown = f"…{text}" if keeps_end else f"{text}…"
    return shown


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines: list[str] = []
    for word in one_line(text).split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(shortened(word, size, width))
    return lines


def left_end(label: Label) -> float:
    if label.anchor == "start":
        return label.x
    return label.x - text_width(label.text, label.size) / (2 if label.anchor == "middle" else 1)


def letter(pen: ImageDraw.ImageDraw, label: Label, fill: int | str) -> None:
    x = left_end(label)
    for path, run in _runs(label.text):
        pen.text((x, label.y), run, fill, _font(path, max(label.size, 1)), anchor="ls")
        x += text_width(run, label.size)
