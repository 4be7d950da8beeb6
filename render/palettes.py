"""The shade in which each colour, and the lines, are drawn."""

import contextlib
import io
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError, StijlError, nearest_hint
from stijl.grammar.formats.shades import PALETTE_NAMES, SHADE, shade_of, shade_text
from stijl.grammar.formats.tables import read_table
from stijl.grammar.ink import Ink
from stijl.grammar.inputs import open_input
from stijl.grammar.words import NO_SHADE

OTHER_SPELLINGS = {"grey": "gray", "line": "lines"}
MAX_FILE_BYTES = 100_000
EXAMPLE = "write for example 'red=#e4002b, blue=cmyk(100,70,0,10), lines=#222'"

Cmyk = tuple[float, float, float, float]  # in per cent


class Swatch(NamedTuple):
    shade: int
    cmyk: Cmyk | None = None


@dataclass(frozen=True)
class Palette:
    """A swatch for each of `PALETTE_NAMES`. Without one, a work's own shade counts, and then the painterly one."""

    swatches: tuple[Swatch | None, ...] = (None,) * len(PALETTE_NAMES)


def _palette(*shades: int) -> Palette:
    return Palette(tuple(map(Swatch, shades)))


PAINTERLY = (0xF2F0E9, 0xBFC2C2, 0xCF2B1B, 0xF4CB1C, 0x1D3D8F, 0x1B1A1C, 0x121113)
NAMED = {
    "own": Palette(),
    "painterly": _palette(*PAINTERLY),
    "primary": _palette(0xFFFFFF, 0xC0C0C0, 0xFF0000, 0xFFFF00, 0x0000FF, 0x000000, 0x000000),
}
NAMED["pure"] = NAMED["primaries"] = NAMED["primary"]

PaletteLike = Palette | str | Path | Mapping[str, str | int]


def shades_of(batch: Batch, ink: Ink, palette: Palette) -> NDArray[np.int32]:
    """The 0xRRGGBB of each of a batch's boxes."""
    chosen = np.array([swatch.shade if swatch else NO_SHADE for swatch in palette.swatches], np.int32)
    own = np.array([[*map(info.palette.get, PALETTE_NAMES, PAINTERLY)] for info in batch.infos], np.int32).reshape(
        -1, len(PALETTE_NAMES)
    )
    first_inks = np.repeat(batch.info_rows * len(PALETTE_NAMES), np.diff(ink.offsets))
    plain = np.where(chosen == NO_SHADE, own, chosen).take(first_inks + ink.colors)
    return np.where((ink.shades != NO_SHADE) & (chosen == NO_SHADE).take(ink.colors), ink.shades, plain)


def read_palette(given: PaletteLike) -> Palette:
    """A palette from its name, from entries such as `red=#e4002b`, from a file of them, or from a mapping."""
    if isinstance(given, Palette):
        return given
    if isinstance(given, Mapping):
        return _from_entries([(name, shade_text(it) if isinstance(it, int) else str(it)) for name, it in given.items()])
    if isinstance(given, str) and given.strip().lower() in NAMED:
        return NAMED[given.strip().lower()]
    if isinstance(given, str) and re.search(r"[=#(:]", given) and not re.search(r"\.[A-Za-z]+$", given):
        return _from_text(given)
    return _from_file(Path(given))


def _from_file(path: Path) -> Palette:
    try:
        with open_input(path) as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        hint = f"{nearest_hint(str(path), NAMED)}; or {EXAMPLE}"
        raise StijlError(f"'{path}' is no palette's name, and no file to read: {error.strerror}", hint) from None
    if len(content) > MAX_FILE_BYTES:
        raise LimitError(f"{path} is too large for a palette; the limit is {MAX_FILE_BYTES:,} bytes")
    try:
        text = content.decode("utf-8-sig")
        if text.lstrip().startswith("{"):
            return read_palette(dict(json.loads(text)))
        return _from_text(_entries_in_table(content) or text)
    except (ValueError, RecursionError) as error:
        raise StijlError(f"{path} is no palette in UTF-8 text or JSON: {error}", EXAMPLE) from None
    except StijlError as error:
        raise StijlError(f"{path}: {error.message}", error.hint) from None


COMMENT = re.compile(r"^\s*#.*|\s#(\s.*|$)", re.MULTILINE)
HEADER = re.compile(r"\A\W*(colou?r|name)\b[^#(\d\n]*\n", re.IGNORECASE)  # of a table
VALUE = r"""\w+ ?\([^()]*\)|[^\s,;/"']*"""
ENTRY = re.compile(rf"""(?:palette\s+)?([^\s=:,;#"']+)[ \t=:,;"']*((?:{VALUE})(?:[ /]+cmyk ?\([^()]*\))?)""", re.I)


def _entries_in_table(content: bytes) -> str:
    """Those of a table with a header, whatever the order of its columns and whatever others it has."""
    for column in ("name", "color"):
        with contextlib.suppress(StijlError):  # it is no such table
            records = list(read_table(io.BytesIO(content), "", [column]))
            if records and all(len(record.cells) > 1 for record in records):
                return "\n".join(_entry_in(record.cells.values(), record.cells.get(column, "")) for record in records)
    return ""


def _entry_in(cells: Collection[str], first_name: str) -> str:
    name = next((cell for cell in cells if cell.lower() in (*PALETTE_NAMES, *OTHER_SPELLINGS)), first_name)
    shades = [cell for cell in cells if SHADE.fullmatch(cell) or re.match(r"#|(rgb|cmyk) ?\(", cell, re.IGNORECASE)]
    return " ".join([name, *sorted(shades, key=lambda shade: shade.lower().startswith("cmyk"))])


def _from_text(text: str) -> Palette:
    uncommented = "\n".join(COMMENT.sub("", line) for line in text.splitlines())
    return _from_entries(ENTRY.findall(HEADER.sub("", uncommented)))


def _from_entries(entries: list[tuple[str, str]]) -> Palette:
    swatches: dict[str, Swatch] = {}
    for word, value in entries:
        name = OTHER_SPELLINGS.get(word.lower(), word.lower())
        if name not in PALETTE_NAMES:
            raise StijlError(f"a palette has no colour '{word}'", nearest_hint(word, PALETTE_NAMES))
        if name in swatches:
            raise StijlError(f"the palette gives {name} twice", "remove one of the two")
        swatches[name] = _swatch(name, value.strip())
    if not swatches:
        raise StijlError("the palette has no colours", EXAMPLE)
    return Palette(tuple(map(swatches.get, PALETTE_NAMES)))


def _swatch(name: str, value: str) -> Swatch:
    if both := re.fullmatch(r"(#?\w+|rgb ?\([^()]*\))[ /]+(cmyk.*)", value, re.IGNORECASE):
        return Swatch(_swatch(name, both[1]).shade, _swatch(name, both[2]).cmyk)
    if SHADE.fullmatch(value):
        return Swatch(shade_of(value))
    if call := re.fullmatch(r"(rgb|cmyk) ?\(([^()]*)\)", value, re.IGNORECASE):
        words = re.findall(r"[^\s,;]+", call[2])
        if all(re.fullmatch(r"(\d+\.?\d*|\.\d+)%?", word) for word in words):
            numbers = [float(word.rstrip("%")) for word in words]
            if call[1].lower() == "rgb" and len(numbers) == 3 and max(numbers) <= 255 and "%" not in value:
                return Swatch(int.from_bytes(bytes(map(round, numbers))))
            if call[1].lower() == "cmyk" and len(numbers) == 4 and max(numbers) <= 100:
                if 0 < max(numbers) <= 1 and "%" not in value:
                    raise StijlError(f"{value} for {name} could be fractions or per cent", "write 100% for a full ink")
                cyan, magenta, yellow, black = numbers
                return Swatch(_on_screen((cyan, magenta, yellow, black)), (cyan, magenta, yellow, black))
    hint = "write #e4002b, rgb(228,0,43), or cmyk(0,100,80,5) in per cent"
    raise StijlError(f"'{value}' is no shade for {name}" if value else f"the palette gives no shade for {name}", hint)


PROCESS_INKS = np.array([(0, 174, 239), (236, 0, 140), (255, 242, 0), (35, 31, 32)]) / 255  # as they print, in sRGB


def _on_screen(cmyk: Cmyk) -> int:
    """Roughly how the inks look: each takes its share of the light that the others leave."""
    light = np.prod(1 - np.array(cmyk)[:, None] / 100 * (1 - PROCESS_INKS), axis=0)
    return int.from_bytes(np.rint(255 * light).astype(np.uint8).tobytes())
