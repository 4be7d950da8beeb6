"""Reading, formatting and varying `.stijl` text."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import LimitError, Place, StijlError, nearest_hint
from stijl.grammar.inputs import open_input
from stijl.grammar.language import reading
from stijl.grammar.language.literals import keyword
from stijl.grammar.language.overrides import Constants, Overrides
from stijl.grammar.masks import Box, Hidden, Mask, read_hidden
from stijl.grammar.sketch import Sketch

KEEP = ("lines", "colors", "structure")
DEFAULT_WITHIN = 0.05
MAX_SKETCH_BYTES = 10_000_000


def parse(text: str, file: str = "<text>", set: Constants | None = None) -> Batch | Sketch:
    """The compositions in a `.stijl` text, or its sketch. `file` is what errors call the text.

    `set` gives constants other values, as numbers or formulas: `set={"n": 4, "sill": "30%"}`.
    """
    with (overrides := Overrides(set)).applied():
        found = reading.parse(text, file)
    overrides.require_used()
    return found


def load_sketch(source: str | os.PathLike[str], set: Constants | None = None) -> Sketch:
    """A sketch from its text, or from its file; `-` is standard input."""
    is_text = isinstance(source, str) and bool(re.search(r"\n|\bsketch\b.*\{.*\}", source, re.IGNORECASE))
    file = "<text>" if is_text else os.fspath(source)
    found = parse(str(source) if is_text else read_source(file, MAX_SKETCH_BYTES), file, set)
    if not isinstance(found, Sketch):
        hint = "change 'composition' to 'sketch', or make a sketch from it with 'stijl vary'"
        raise StijlError("this holds compositions, where a sketch is needed", hint, Place(file))
    return found


def read_source(path: str, at_most: int | None = None) -> str:
    """A file's text, with its line ends as they are."""
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) if path == "-" else open_input(path) as file:
            content = file.read(at_most + 1 if at_most else -1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise StijlError(f"cannot read this: {reason}", "check the file's name", Place(path)) from None
    if at_most and len(content) > at_most:
        raise LimitError(f"this file is too large for a sketch; the limit is {at_most:,} bytes", "", Place(path))
    return reading.decode(content, path)


def format_source(text: str, file: str = "<text>") -> str:
    """A `.stijl` text in the standard layout, with its comments and names kept."""
    from stijl.grammar.language.document import Document

    return Document(text, file).formatted()


def vary(
    work: Composition | Batch, keep: str | None = None, within: str | float | None = None, hide: Hidden | None = None
) -> Sketch:
    """A sketch that keeps a work's `lines`, its `colors` or its `structure`. The sketch's `text` is its source.

    With `structure`, each grid point may move `within` so much of its side: a text such as "5%", or a fraction.
    `hide` instead keeps all but some rectangles, for the style to restore. Each is a text such as
    "60%..100%, 50%..100%", or its left, top, right and bottom in shares of the canvas.
    """
    from stijl.grammar.language import variations
    from stijl.grammar.violations import require_legal

    if bool(keep) == bool(hide):
        hint = "use either --keep lines, colors or structure, or else --hide '60%..100%, 50%..100%'"
        raise StijlError("a variation either keeps something or hides a rectangle", hint)
    kept = keyword(keep).replace("colours", "colors") if keep else "all that is seen"
    if keep and kept not in KEEP:
        raise StijlError(f"a variation cannot keep {keep!r}", nearest_hint(kept, KEEP))
    if within is not None and kept != "structure":
        raise StijlError(f"keeping {kept} moves no grid point, so 'within' does not apply", "keep 'structure' instead")
    works = Batch.join(work)
    if len(works) != 1:
        hint = f"choose one with --select, as in '--select {works.ids[0]}'" if len(works) else ""
        raise StijlError(f"a variation is of one work, but there are {len(works):,}", hint)
    if hide:
        works.require_canvases("varied")
        hidden = read_hidden(hide, works[0].canvas)
        mask = Mask.over(works[0], hidden)
        if mask.violations_in_view(mask.seen(works[0])):
            require_legal(works)
        return sketch_hiding(works[0], hidden)
    require_legal(works)
    if kept == "structure":
        return load_sketch(variations.keep_structure(works[0], _fraction(within)))
    return load_sketch((variations.keep_lines if kept == "lines" else variations.keep_colors)(works[0]))


def sketch_hiding(work: Composition, hidden: Sequence[Box]) -> Sketch:
    from stijl.grammar.language import variations

    work.batch.require_plain("restoration")
    return load_sketch(variations.hide(work, hidden))


def require_sketch_file(out: str | None) -> None:
    if out and Path(out).suffix.lower() not in ("", ".stijl"):
        hint = "write it to a .stijl file, and give that to 'stijl generate'"
        raise StijlError("a variation is a sketch, which this format cannot hold", hint, Place(out))


def _fraction(within: str | float | None) -> float:
    if isinstance(within, str):
        percentage = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*%\s*", within)
        fraction = float(percentage[1]) / 100 if percentage else 0.0
    else:
        fraction = DEFAULT_WITHIN if within is None else within
    if not 0 < fraction <= 1:
        raise StijlError(f"grid points cannot move within {within!r}", "give a percentage of the side, such as 5%")
    return fraction
