"""The sketch and the style that `generate`, `check` and `solve` work from."""

import os
from dataclasses import replace
from pathlib import Path

import stijl
from stijl.engine.style import DEFAULT_STYLE, Style, load_style
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.language.overrides import Constants, Overrides
from stijl.grammar.measures import OneOrMore, as_own, each_asked, name_of
from stijl.grammar.rules import Rule
from stijl.grammar.sketch import NO_PLACE, Sketch

SketchLike = Sketch | str | os.PathLike[str]
StyleLike = Style | str | os.PathLike[str]
UNIFORM = "uniform"


def sketch_with(sketch: SketchLike | None, require: OneOrMore = (), set: Constants | None = None) -> Sketch:
    """`sketch` is a `Sketch`, its text or its file."""
    if not isinstance(sketch, Sketch | str | os.PathLike | None):
        hint = "stijl.vary makes a sketch of a work, and n= says how many to generate"
        raise StijlError(f"{sketch!r} is not a sketch", hint)
    if sketch is None:
        Overrides(set).require_used()
        given = Sketch()
    elif isinstance(sketch, Sketch):
        given = _read_again(sketch, set) if set else sketch
    else:
        given = stijl.load_sketch(sketch, set)
    if not require:
        return given
    from stijl.grammar.language.reading import parse_rule

    names = {point.name: point.axis for point in given.points if point.name}
    added = [
        parse_rule(each, names, given.info.unit, constants=given.constants)
        if isinstance(each, str)
        else Rule(as_own(each, is_condition=True), name_of(each), Place("require"))
        for each in each_asked(require)
    ]
    return replace(given, rules=(*given.rules, *added))


def _read_again(sketch: Sketch, constants: Constants) -> Sketch:
    found = stijl.parse(sketch.text, sketch.places.get("sketch", NO_PLACE).file, constants)
    assert isinstance(found, Sketch)
    return found


def style_of(sketch: Sketch, style: StyleLike | None = None) -> Style:
    """`style`, or else the sketch's, whose file is looked for beside the sketch.

    A closed sketch is uniform in any style. It still has one, to give `score` and the filter their meaning.
    """
    chosen = style or sketch.style or DEFAULT_STYLE
    if isinstance(chosen, str) and chosen.lower() == UNIFORM:
        if not sketch.only:
            raise StijlError("the style 'uniform' needs a closed sketch", "add the statement 'only' to the sketch")
        return load_style(DEFAULT_STYLE)
    if style or not sketch.style:
        return load_style(chosen)
    place = sketch.places["style"]
    beside = Path(place.file).parent / sketch.style
    try:
        return load_style(beside if beside.suffix else chosen)
    except StijlError as error:
        raise StijlError(error.message, error.hint, error.place or place) from None
