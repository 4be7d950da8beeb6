"""Works as JSON Lines. orjson spells each number once, exactly, and a kernel copies it wherever it is used."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.fields import CANVAS, KINDS, LENGTH, POINT, SHADE, TRUTH, Field
from stijl.grammar.formats.info_json import AXES, info_record
from stijl.grammar.formats.shades import shade_text
from stijl.grammar.formats.text import COMMA, ZERO, Bytes, Texts, put_letter, put_letters, put_text, texts_of
from stijl.grammar.formats.text import POINT as DECIMAL_POINT
from stijl.grammar.geometry import Ints, Table, canvas_columns, parts_of, point_numbers, versions
from stijl.grammar.kernel import kernel, runner

LEFT_OUT = -1
WORK_END = np.frombuffer(b"}\n", np.uint8)
OPENING, ROW_END, CLOSING, FIRST_KEY = range(4)  # a section's phrases


class Section(NamedTuple):
    """One part of every work's object: a list, or the canvas."""

    phrases: Texts
    codes: Ints  # [key, row]: the number of its value's text, or LEFT_OUT
    offsets: Ints
    is_optional: bool  # left out of a work that has no rows


class Spellings:
    """The texts of a batch's values, numbered in the order that they are added."""

    def __init__(self) -> None:
        self.parts, self.count = [b""], 0

    def add(self, values: Any) -> int:
        """The answer is the number of the first."""
        if isinstance(values, np.ndarray) and not np.isfinite(values).all():
            raise StijlError("a work has a length that is no finite number, which JSON cannot hold")
        self.parts += [orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]] if len(values) else []
        self.count += len(values)
        return self.count - len(values)

    def codes(self, field: Field, column: Table) -> Table:
        if field.holds == LENGTH:
            return np.arange(self.add(np.ascontiguousarray(column)), self.count)
        if field.holds == SHADE:
            shades, codes = np.unique(column, return_inverse=True)
            return codes + self.add([*map(shade_text, shades.tolist())])
        return column.astype(np.int64) + self.add([False, True] if field.holds == TRUTH else field.words)

    def texts(self) -> Texts:
        """Each has a comma after it."""
        letters = np.frombuffer(b",".join([*self.parts, b""]), np.uint8)
        return Texts(letters, np.flatnonzero(letters == COMMA) + 1)


def encode(batch: Batch, typed: bool = False) -> bytes:
    """If `typed`, a whole length keeps its '.0', for loaders that would take it for an integer."""
    geometry, spellings = batch.geometry, Spellings()
    points = [
        Section(
            _phrases(f',"{key}":[', "", "]", ""), np.arange(spellings.add(at), spellings.count)[None], offsets, False
        )
        for key, at, offsets in (("xs", geometry.xs, geometry.x_offsets), ("ys", geometry.ys, geometry.y_offsets))
    ]
    keys, codes = _coded(CANVAS, canvas_columns(geometry), spellings)
    sections = [Section(_phrases("", "", "", *keys), codes, np.arange(len(batch) + 1), False), *points]
    for kind in KINDS:
        (rows, offsets), numbers = parts_of(geometry, kind), point_numbers(geometry, kind)
        columns = [numbers.get(field.name, rows[field.name]) for field in kind.fields]
        (first, *keys), codes = _coded(kind.fields, columns, spellings)
        phrases = _phrases(f',"{kind.key}":[', "}", "]", "{" + first[1:], *keys)
        sections.append(Section(phrases, codes, offsets, kind.version > 1))
    openings, values = texts_of(_openings(batch)), spellings.texts()
    longest = int(np.diff(values.offsets).max(initial=0))
    room = sum(
        len(phrases.letters) * (len(batch) + codes.shape[1]) + longest * codes.size for phrases, codes, *_ in sections
    )
    out = np.empty(room + len(openings.letters) + 2 * len(batch), np.uint8)
    return out[: runner(put_works, batch.effort / 4)(out, openings, tuple(sections), values, typed)].tobytes()


def _phrases(*texts: str) -> Texts:
    return texts_of(text.encode() for text in texts)


def _coded(fields: Sequence[Field], columns: Sequence[Table], spellings: Spellings) -> tuple[list[str], Ints]:
    """The keys that any row needs, and their codes. Grid points are spelled first, so their numbers are codes."""
    keys, codes = list[str](), np.empty((len(fields), len(columns[0])), np.int64)
    for field, column in zip(fields, columns, strict=True):
        if field.default is None:
            codes[len(keys)] = column if field.holds == POINT else spellings.codes(field, column)
        elif len(given := np.flatnonzero(column != field.default)):
            codes[len(keys)] = LEFT_OUT
            codes[len(keys), given] = spellings.codes(field, column[given])
        else:
            continue
        keys.append(f',"{field.key}":')
    return keys, codes[: len(keys)]


def _openings(batch: Batch) -> Iterator[bytes]:
    """For each work, all that comes before its geometry. Generated works have all but their numbers in common."""
    records = [info_record(info) for info in batch.infos]
    named = [(name, AXES[axis], positions.tolist()) for name, (axis, positions) in batch.named.items()]

    @functools.cache
    def around_number(row: int, version: int) -> tuple[bytes, bytes]:
        first = {"stijl": version, "id": f"{batch.infos[row].id}-"}
        rest = {key: value for key, value in records[row].items() if key not in first and (key != "names" or not named)}
        return _unclosed(first).removesuffix(b'"'), b"," + _unclosed(rest).removeprefix(b"{") if rest else b""

    works = zip(batch.info_rows.tolist(), batch.numbers.tolist(), versions(batch.geometry).tolist(), strict=True)
    for i, (row, number, version) in enumerate(works):
        if number == NOT_GENERATED:
            yield _unclosed({"stijl": version, **records[row]})
            continue
        before, after = around_number(row, version)
        if named:
            names = {name: {axis: at[i]} for name, axis, at in named if not math.isnan(at[i])}
            after += b',"names":' + orjson.dumps(names)
        yield b'%b%d","index":%d%b' % (before, number, number, after)


def _unclosed(record: dict[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY)[:-1]


@kernel
def put_works(out: Bytes, openings: Texts, sections: tuple[Section, ...], values: Texts, typed: bool) -> int:
    at = 0
    for i in range(len(openings.offsets) - 1):
        at = put_text(out, at, openings, i)
        for phrases, codes, offsets, is_optional in sections:
            if is_optional and offsets[i] == offsets[i + 1]:
                continue
            at = put_text(out, at, phrases, OPENING)
            for row in range(offsets[i], offsets[i + 1]):
                at = put_letter(out, at, COMMA) if row > offsets[i] else at
                for key in range(len(codes)):
                    if codes[key, row] != LEFT_OUT:
                        at = put_value(out, put_text(out, at, phrases, FIRST_KEY + key), values, codes[key, row], typed)
                at = put_text(out, at, phrases, ROW_END)
            at = put_text(out, at, phrases, CLOSING)
        at = put_letters(out, at, WORK_END)
    return at


@kernel
def put_value(out: Bytes, at: int, values: Texts, i: int, typed: bool) -> int:
    letters, start, end = values.letters, values.offsets[i], values.offsets[i + 1] - 1
    is_whole = letters[end - 2] == DECIMAL_POINT and letters[end - 1] == ZERO
    return put_letters(out, at, letters[start : end - 2 if is_whole and not typed else end])
