"""Shades and palettes as text."""

import re
from collections.abc import Mapping

from stijl.grammar.errors import StijlError
from stijl.grammar.formats.spellings import code_of
from stijl.grammar.words import COLORS

PALETTE_NAMES = (*COLORS, "lines")
SHADE = re.compile(r"#?([0-9a-fA-F]{6})|#([0-9a-fA-F]{3})")


def shade_of(text: str) -> int:
    if not (match := SHADE.fullmatch(text)):
        raise StijlError(f"'{text[:40]}' is no shade", "write six hexadecimal digits, such as #d22b1e")
    return int(match[1] or "".join(2 * digit for digit in match[2]), 16)


def shade_text(shade: int) -> str:
    return f"#{shade:06x}"


def palette_of(texts: Mapping[str, str]) -> dict[str, int]:
    codes = (code_of(name, PALETTE_NAMES, "colour of a palette") for name in texts)
    return {PALETTE_NAMES[code]: shade_of(text) for code, text in zip(codes, texts.values(), strict=True)}


def palette_texts(palette: Mapping[str, int]) -> dict[str, str]:
    return {name: shade_text(shade) for name, shade in palette.items()}
