"""Shades and palettes as text."""

import re
from collections.abc import Mapping

from stijl.grammar.errors import StijlError, nearest_hint
from stijl.grammar.words import COLORS

PALETTE_NAMES = (*COLORS, "lines")
SHADE = re.compile(r"#?([0-9a-fA-F]{6})")


def shade_of(text: str) -> int:
    if not (match := SHADE.fullmatch(text)):
        raise StijlError(f"'{text[:40]}' is no shade", "write six hexadecimal digits, such as #d22b1e")
    return int(match[1], 16)


def palette_of(texts: Mapping[str, str]) -> dict[str, int]:
    for name in texts.keys() - PALETTE_NAMES:
        raise StijlError(f"a palette has no '{name[:40]}'", nearest_hint(name, PALETTE_NAMES))
    return {name: shade_of(text) for name, text in texts.items()}


def palette_texts(palette: Mapping[str, int]) -> dict[str, str]:
    return {name: f"#{shade:06x}" for name, shade in palette.items()}
