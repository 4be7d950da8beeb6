"""Works as JSON Lines. Each text and number is spelled once, exactly, and a kernel copies it wherever it is used."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.fields import CANVAS, KINDS, LENGTH, POINT, SHADE, TRUTH, VERSION, Field
from stijl.grammar.formats.info_json import AXES, info_record
from stijl.grammar.formats.shades import shade_text
from stijl.grammar.formats.text import COMMA, LONGEST_NUMBER, ZERO, Bytes
from stijl.grammar.formats.text import POINT as DECIMAL_POINT
from stijl.grammar.geometry import Ints, Table, canvas_columns, offsets_of, parts_of, point_numbers, versions
from stijl.grammar.kernel import kernel, runner

LEFT_OUT = -1
OPENING, BETWEEN_ROWS, CLOSING, FIRST_KEY = range(4)  # a section's phrases
OPENING_KEYS = "", "", '","index":', "", ',"names":'
WORD = 8  # bytes, which are copied at once


class Section(NamedTuple):
    """One part of every work's object, such as a list. Texts go by their numbers in a `Spellings`."""

    phrases: int  # the first
    values: Ints  # [key, row], or LEFT_OUT
    offsets: Ints
    is_optional: bool  # left out of a work that has no rows


class Spellings:
    """All the texts of a batch, numbered in the order that they are added. Each method answers with its first."""

    def __init__(self, typed: bool) -> None:
        self.typed, self.count, self.size = typed, 0, 0
        self.parts, self.starts, self.ends = list[bytes](), list[Ints](), list[Ints]()

    def texts(self, texts: Sequence[bytes]) -> int:
        offsets = offsets_of([*map(len, texts)])
        return self._add(b"".join(texts), offsets[:-1], offsets[1:])

    def numbers(self, numbers: Table) -> int:
        if not np.isfinite(numbers).all():
            raise StijlError("a work has a length that is no finite number, which JSON cannot hold")
        text = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)
        letters = np.frombuffer(text, np.uint8)
        ends = np.append(np.flatnonzero(letters == COMMA), len(text) - 1)[: len(numbers)]
        is_whole = (letters.take(ends - 2) == DECIMAL_POINT) & (letters.take(ends - 1) == ZERO)
        return self._add(text, np.append(0, ends)[:-1] + 1, ends if self.typed else ends - 2 * is_whole)

    def _add(self, letters: bytes, starts: Ints, ends: Ints) -> int:
        self.parts.append(letters)
        self.starts.append(starts + self.size)
        self.ends.append(ends + self.size)
        self.size, self.count = self.size + len(letters), self.count + len(starts)
        return self.count - len(starts)

    def values(self, field: Field, column: Table) -> Table:
        """The number of the text for each."""
        if field.holds == LENGTH:
            return np.arange(self.numbers(column), self.count)
        words: Sequence[object] = [False, True] if field.holds == TRUTH else field.words
        if field.holds == SHADE:
            shades, column = np.unique(column, return_inverse=True)
            words = [*map(shade_text, shades.tolist())]
        return column.astype(np.int64) + self.texts([*map(orjson.dumps, words)])

    def section(self, phrases: Sequence[str], values: Ints, offsets: Ints, is_optional: bool = False) -> Section:
        return Section(self.texts([*map(str.encode, phrases)]), values, offsets, is_optional)

    def joined(self, sections: tuple[Section, ...], effort: float) -> bytes:
        ending, works = self.texts([b"]}\n"]), len(sections[0].offsets) - 1
        letters = np.frombuffer(b"".join([*self.parts, bytes(2 * WORD)]), np.uint8)
        texts = sum(2 * (own.values.size + works) + own.values.shape[1] for own in sections)
        spans = starts, ends = np.concatenate(self.starts), np.concatenate(self.ends)
        openings = np.maximum(sections[0].values, 0)  # the only texts that may be longer than a number
        room = LONGEST_NUMBER * texts + (ends[openings] - starts[openings]).sum() + 2 * WORD
        out, order = np.empty(room, np.uint8), np.empty(texts, np.uint32)
        return out[: runner(put_works, effort)(_words(out), _words(letters), spans, sections, ending, order)].tobytes()


def _words(letters: Bytes) -> Table:
    """A view with a word that starts at every byte."""
    return np.ndarray(len(letters) - WORD + 1, np.uint64, letters.data, strides=(1,))


def encode(batch: Batch, typed: bool = False) -> bytes:
    """If `typed`, a whole length keeps its '.0', for loaders that would take it for an integer."""
    geometry, spellings, each = batch.geometry, Spellings(typed), np.arange(len(batch) + 1)
    xs, ys = (np.arange(spellings.numbers(points), spellings.count)[None] for points in (geometry.xs, geometry.ys))
    keys, values = _spelled(CANVAS, canvas_columns(geometry), spellings)
    sections = [
        spellings.section(["", "", "", *OPENING_KEYS, *keys], np.vstack([_openings(batch, spellings), values]), each),
        spellings.section([',"xs":[', ",", "", ""], xs, geometry.x_offsets),
        spellings.section(['],"ys":[', ",", "", ""], ys, geometry.y_offsets),
    ]
    for kind in KINDS:
        (rows, offsets), numbers = parts_of(geometry, kind), point_numbers(geometry, kind)
        (first, *keys), values = _spelled(
            kind.fields, [numbers.get(f.name, rows[f.name]) for f in kind.fields], spellings
        )
        phrases = [f'],"{kind.key}":[', "},", "}", "{" + first[1:], *keys]
        sections.append(spellings.section(phrases, values, offsets, kind.version > 1))
    return spellings.joined(tuple(sections), batch.effort / 4)


def _spelled(fields: Sequence[Field], columns: Sequence[Table], spellings: Spellings) -> tuple[list[str], Ints]:
    """The keys that any row needs, and their values. Grid points are spelled first, so they keep their numbers."""
    keys, values = list[str](), np.empty((len(fields), len(columns[0])), np.int64)
    for field, column in zip(fields, columns, strict=True):
        if field.default is None:
            values[len(keys)] = column if field.holds == POINT else spellings.values(field, column)
        elif len(given := np.flatnonzero(column != field.default)):
            values[len(keys)] = LEFT_OUT
            values[len(keys), given] = spellings.values(field, column[given])
        else:
            continue
        keys.append(f',"{field.key}":')
    return keys, values[: len(keys)]


def _openings(batch: Batch, spellings: Spellings) -> Ints:
    """The values of `OPENING_KEYS`, which come before the geometry. Generated works share all but their numbers."""
    is_generated, needed = batch.numbers != NOT_GENERATED, versions(batch.geometry)
    kinds = (batch.info_rows * (VERSION + 1) + needed) * 2 + is_generated
    _, firsts, kinds = np.unique(kinds, return_index=True, return_inverse=True)
    texts = []
    for row, version, has_number in zip(
        *(own[firsts].tolist() for own in (batch.info_rows, needed, is_generated)), strict=True
    ):
        record = {"stijl": version, **info_record(batch.infos[row])}
        if has_number:
            first = {"stijl": version, "id": f"{batch.infos[row].id}-"}
            rest = {key: record[key] for key in record if key not in first and not (key == "names" and batch.named)}
            texts += [_unclosed(first).removesuffix(b'"'), b"," + _unclosed(rest).removeprefix(b"{") if rest else b""]
        else:
            texts += [_unclosed(record), b""]
    before, numbers = spellings.texts(texts) + 2 * kinds, np.arange(spellings.numbers(batch.numbers), spellings.count)
    names = (
        np.arange(spellings.texts([*_names(batch)]), spellings.count) if batch.named else np.full(len(batch), LEFT_OUT)
    )
    return np.vstack([before, np.where(is_generated, [numbers, numbers, before + 1, names], LEFT_OUT)])


def _names(batch: Batch) -> Iterator[bytes]:
    named = [(name, AXES[axis], positions.tolist()) for name, (axis, positions) in batch.named.items()]
    for i in range(len(batch)):
        yield orjson.dumps({name: {axis: at[i]} for name, axis, at in named if not math.isnan(at[i])})


def _unclosed(record: dict[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY)[:-1]


@kernel
def put_works(
    out: Table, words: Table, spans: tuple[Ints, Ints], sections: tuple[Section, ...], ending: int, order: Table
) -> int:
    """Each text overwrites whatever the last word of the one before brought along. The answer is their length."""
    (starts, ends), at, step = spans, np.uint64(0), np.uint64(WORD)  # unsigned indices are the quicker
    for i in range(len(sections[0].offsets) - 1):
        count = list_texts(sections, i, order)
        order[count] = ending
        for text in order[: count + 1]:
            start, length = np.uint64(starts[text]), np.uint64(ends[text] - starts[text])
            out[at], out[at + step], done = words[start], words[start + step], step + step
            while done < length:
                out[at + done], done = words[start + done], done + step
            at += length
    return int(at)


@kernel
def list_texts(sections: tuple[Section, ...], i: int, order: Table) -> int:
    """Write the number of each of a work's texts in turn, and answer with how many."""
    count = 0
    for phrases, values, offsets, is_optional in sections:
        if is_optional and offsets[i] == offsets[i + 1]:
            continue
        order[count], count = phrases + OPENING, count + 1
        for row in range(offsets[i], offsets[i + 1]):
            for key in range(len(values)):
                value, place = values[key, np.uint64(row)], np.uint64(count)
                order[place], order[place + np.uint64(1)] = phrases + FIRST_KEY + key, max(value, 0)
                count += 2 * int(value != LEFT_OUT)
            order[count], count = phrases + (BETWEEN_ROWS if row + 1 < offsets[i + 1] else CLOSING), count + 1
    return count
