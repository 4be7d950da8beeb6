"""The statements that compositions and sketches share, and that place nothing: the canvas, and a work's `Info`."""

from typing import Any

from stijl.grammar.errors import Place, StijlError, nearest_hint
from stijl.grammar.formats.info_json import MAX_YEAR
from stijl.grammar.formats.shades import PALETTE_NAMES, shade_of
from stijl.grammar.language.blocks import REPEATABLE, Block
from stijl.grammar.language.literals import keyword, read_number, read_text, unit_of
from stijl.grammar.language.mistakes import Mistakes, shown, within
from stijl.grammar.language.statements import NUMBER, Setting

SKETCH_ONLY = frozenset(("style", "symmetric", "only", "unknown", "require", "prefer"))
TEXT_FIELDS = ("id", "state", "parent", "change")


class Settings:
    """`fields` are those of `Info`, and `given` has each statement that may stand only once, by its keyword."""

    def __init__(self, block: Block, mistakes: Mistakes) -> None:
        self.fields: dict[str, Any] = {"title": block.title, "meta": {}, "palette": {}, "unit": ""}
        self.given: dict[str, tuple[Setting, Place]] = {}
        self.lozenge, meta = False, self.fields["meta"]
        for setting, place, _ in block.settings:
            try:
                if setting.keyword == "meta":
                    key, text = read_text(place.text[setting.words[0]]), read_text(place.text[setting.words[1]])
                    if key in meta:
                        raise _given_twice("meta", key, place)
                    meta[key] = text
                else:
                    self._read(setting, place, block.kind)
            except StijlError as error:
                mistakes.caught(error, None)

    def _read(self, setting: Setting, place: Place, kind: str) -> None:
        word = setting.keyword
        if word in SKETCH_ONLY and kind != "sketch":
            raise needs_sketch(f"'{word}'", place)
        if word == "palette":
            self._read_palette(setting, place)
        elif word not in REPEATABLE:
            if word in self.given:
                message = f"'{word}' was already given on line {self.given[word][1].line}"
                raise StijlError(message, "remove one of the two", place)
            self.given[word] = setting, place
            if word in TEXT_FIELDS:
                self.fields[word] = read_text(place.text[setting.words[0]])
            elif word == "year":
                self._read_years(setting, place)
            elif word == "canvas":
                self._read_unit(setting, place)

    def _read_palette(self, setting: Setting, place: Place) -> None:
        for name, shade in zip(setting.words[::2], setting.words[1::2], strict=True):
            if (word := keyword(place.text[name])) not in PALETTE_NAMES:
                hint = nearest_hint(word, PALETTE_NAMES)
                raise StijlError(f"a palette has no {shown(word)}", hint, within(place, name))
            if word in self.fields["palette"]:
                raise _given_twice("palette", word, within(place, name))
            self.fields["palette"][word] = shade_of(place.text[shade])

    def _read_years(self, setting: Setting, place: Place) -> None:
        spans = [span for span in setting.words if not place.text[span].isalpha()]
        years = [None if place.text[span] == "?" else int(read_number(place, span)) for span in spans]
        if any(abs(year or 0) > MAX_YEAR for year in years):
            raise StijlError("a year has at most four digits", "write 1935, or 1935..1942", within(place, spans[0]))
        begun, finished = years[0], years[1] if len(years) > 1 else None
        backwards = len(spans) < len(setting.words)
        if begun is not None and finished is not None and finished < begun and not backwards:
            hint = "give both years in full, the earlier first, as in 1935..1942"
            raise StijlError("this work is finished before it is begun", hint, within(place, spans[1]))
        self.fields.update(year=begun, finished=finished)

    def _read_unit(self, setting: Setting, place: Place) -> None:
        lengths = [span for value in setting.values if not value.is_plain for span in value.spans(NUMBER)]
        units = [span for span in setting.words if keyword(place.text[span]) != "lozenge"]
        self.lozenge = len(units) < len(setting.words)
        for span in (*lengths, *units):
            self.fields["unit"] = unit_of(place.text[span]).strip("%") or self.fields["unit"]


def _given_twice(table: str, key: str, place: Place) -> StijlError:
    return StijlError(f"{table} {shown(key)} is given twice", "remove one of the two", place)


def needs_sketch(what: str, place: Place) -> StijlError:
    hint = "a composition leaves nothing open and has no rules; to have either, change 'composition' to 'sketch'"
    return StijlError(f"{what} can stand only in a sketch", hint, place)
