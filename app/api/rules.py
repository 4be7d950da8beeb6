"""The sketch that `generate`, `check` and `solve` work from: the one given, with any further rules."""

import os
from collections.abc import Sequence
from dataclasses import replace

import stijl
from stijl.grammar.sketch import Sketch

SketchLike = Sketch | str | os.PathLike[str]


def sketch_with(sketch: SketchLike | None, require: str | Sequence[str] = ()) -> Sketch:
    """`sketch` is a `Sketch`, its text or its file."""
    given = Sketch() if sketch is None else sketch if isinstance(sketch, Sketch) else stijl.load_sketch(sketch)
    if not require:
        return given
    from stijl.grammar.language.reading import parse_rule

    names = {point.name: point.axis for point in given.points if point.name}
    added = [parse_rule(text, names, given.info.unit) for text in ([require] if isinstance(require, str) else require)]
    return replace(given, rules=(*given.rules, *added))
