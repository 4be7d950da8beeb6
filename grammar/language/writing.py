"""Writes works as `.stijl` text that reads back unchanged, laid out as the formatter would."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.formats.shades import shade_text
from stijl.grammar.geometry import MAX_GRID_POINTS, Bools, Ints, Table, offsets_of, owners, versions
from stijl.grammar.language.headings import INDENT, comment, facts, opening, remarks
from stijl.grammar.language.ids import Ids
from stijl.grammar.language.literals import ends_overs, word_text
from stijl.grammar.language.names import fill_word
from stijl.grammar.language.naming import Points
from stijl.grammar.language.texts import Column, Strings, by_work, choice, padded, spelled, widest
from stijl.grammar.words import BLACK, COLORS, DIRECTIONS, FILL_BOTH, NO_SHADE, X, Y

VERSION_LINE = "stijl 1\n"
HEADER = VERSION_LINE.encode()
BLOCK = 4096  # works
STRETCHES_IN_A_STATEMENT = 4


def write(batch: Batch) -> str:
    """One file's text. A repeated id gets a number after it, since ids are unique in a file."""
    return version_line(batch) + "".join(_texts(batch, Ids()))


def write_each(batch: Batch) -> list[str]:
    """A whole file's text for each work."""
    works = zip(versions(batch.geometry).tolist(), _texts(batch, None), strict=True)
    return [f"stijl {version}\n{text}" for version, text in works]


def encode(batch: Batch) -> bytes:
    """A part of a file that starts with `HEADER`. It states any later version. The caller keeps the ids unique."""
    return "".join([version_line(batch).replace(VERSION_LINE, ""), *_texts(batch, None)]).encode()


def version_line(batch: Batch) -> str:
    """The earliest version that can hold these works, so that as many releases as can will read them."""
    return f"stijl {versions(batch.geometry).max(initial=1)}\n"


def _texts(batch: Batch, ids: Ids | None) -> list[str]:
    return [text for block in batch.blocks(BLOCK) for text in _compositions(block, ids)]


def _compositions(batch: Batch, ids: Ids | None) -> list[str]:
    if (sizeless := (batch.geometry.canvas <= 0).any(axis=1)).any():
        message = f"{batch[sizeless.argmax()]!r} cannot be written in the language: its canvas has no size"
        raise StijlError(message, "give it one, or write JSON Lines")
    points = Points(batch)
    parts = zip(_headings(batch, points, ids), _LineRows(batch, points).texts(), _colors(batch, points), strict=True)
    end = "\n"
    return [f"{heading}{lines and end}{lines}{colors and end}{colors}}}\n" for heading, lines, colors in parts]


def _headings(batch: Batch, points: Points, ids: Ids | None) -> list[str]:
    work_ids = batch.ids
    if ids and (unique := [ids.claim_like(id) for id in work_ids]) != work_ids:
        old, new = next(pair for pair in zip(work_ids, unique, strict=True) if pair[0] != pair[1])
        logging.getLogger("stijl").warning("Ids are unique in a file, so a second %r is written as %r.", old, new)
        work_ids = unique
    shared = []
    for info in batch.infos:
        statements = {key: f"{INDENT}{statement}\n" for key, statement in facts(info).items()}
        index = statements.pop("meta index", "")
        start = f"\n{opening('composition', info.title)}\n{remarks(info)}{INDENT}id "
        shared.append((start, "".join(statements.values()), index, info.unit and f" {info.unit}"))
    sides = (points.positions.texts.take(points.far_edges[axis]).tolist() for axis in (X, Y))
    headings, shapes = [], choice(("\n", " lozenge\n"), batch.geometry.lozenge).tolist()
    for id, row, number, width, height, shape in zip(
        work_ids, batch.info_rows.tolist(), batch.numbers.tolist(), *sides, shapes, strict=True
    ):
        start, known, index, unit = shared[row]
        index = index if number == NOT_GENERATED else f"{INDENT}meta index {number}\n"
        headings.append(f"{start}{word_text(id)}\n{known}{index}{INDENT}canvas {width} x {height}{unit}{shape}")
    return headings


class _LineRows:
    """A row for each piece, and for each grid point and further name that no piece declares, in the order written."""

    def __init__(self, batch: Batch, points: Points) -> None:
        self.points, self.works, self.geometry = points, len(batch), batch.geometry
        self.pieces, offsets = batch.geometry.pieces, batch.geometry.piece_offsets
        self.piece_work = owners(offsets)
        piece_point = points.number(self.piece_work, self.pieces["axis"], self.pieces["at"])
        is_bare = ~points.is_edge
        is_bare[piece_point] = False
        point = np.concatenate([piece_point, np.flatnonzero(is_bare), points.alias_points])
        starts = np.concatenate([self.pieces["start"], np.full(len(point) - len(self.pieces), MAX_GRID_POINTS)])
        self.order = np.argsort(point * (MAX_GRID_POINTS + 1) + starts, kind="stable")
        self.point, self.is_piece = point[self.order], self.order < len(self.pieces)
        self.work = points.work[self.point]
        comments = [info.comments.pieces if info.comments else {} for info in batch.infos]
        self.notes = self._spread(_notes(comments, batch, offsets), "")
        self.follows = self._follows()
        self.is_followed = np.roll(self.follows, -1)

    def texts(self) -> list[str]:
        *extent, spans = _extents(self.pieces, self.piece_work, self.points)
        has_extent = self.is_piece & (~self._spread(spans, True) | self.follows | self.is_followed)
        extent = [self._spread(column, "") for column in extent]
        for column in extent:
            column[~has_extent] = ""
        endings = choice(("\n", ", "), self.is_followed)
        endings[self.notes != ""] = self.notes[self.notes != ""] + "\n"
        keyword, name, before_at, at = self._declarations()
        has_overs = self._add_overs(endings)
        columns = [keyword, name, before_at, at.texts, *self._widths(at, has_extent, has_overs), *extent, endings]
        for column in (keyword, name, before_at, at.texts):
            column[self.follows] = ""
        return by_work(columns, offsets_of(np.bincount(self.work, minlength=self.works)))

    def _spread(self, values: Table, blank: object) -> Table:
        """From a value for each piece to one for each row."""
        return np.concatenate([values, np.full(len(self.order) - len(values), blank, values.dtype)]).take(self.order)

    def _follows(self) -> Bools:
        """Whether a row carries on the statement before it. A piece with a comment stands alone."""
        place_on_point = np.arange(len(self.point)) - np.searchsorted(self.point, self.point)
        is_plain = self.is_piece & (self.notes == "")
        follows: Bools = (place_on_point % STRETCHES_IN_A_STATEMENT > 0) & is_plain & np.roll(is_plain, 1)
        return follows

    def _declarations(self) -> tuple[Strings, Strings, Strings, Column]:
        """The keyword, the name, `at` and the position. An edge, or a point with a name already, is given by name."""
        name, at = self.points.names.take(self.point), self.points.positions.take(self.point)
        alias = self.order - (len(self.order) - len(self.points.aliases))
        by_name = self.points.is_edge[self.point] | (alias >= 0)
        at.texts[by_name], at.lengths[by_name] = name.texts[by_name], name.lengths[by_name]
        name.texts[by_name], name.lengths[by_name] = "", 0
        name.texts[alias >= 0], name.lengths[alias >= 0] = Column.of(self.points.aliases).take(alias[alias >= 0])
        keyword = _keywords((*"xy", *DIRECTIONS), self.points.axis[self.point] + 2 * self.is_piece, self.work)
        room = widest(name.lengths, self.work)
        return keyword, name.texts, padded(room - name.lengths + (room > 0), "at "), at

    def _widths(self, at: Column, has_extent: Bools, has_overs: Bools) -> tuple[Strings, Strings, Strings]:
        """`width`, the width, and any colour with `from`. A row that carries on a statement gives only what changes."""
        width, follows = spelled(self.pieces["width"]), self.follows
        texts, lengths = self._spread(width.texts, ""), self._spread(width.lengths, 0) * ~follows
        before = padded(widest(at.lengths, self.work) - at.lengths, " width ")
        after = padded(padding := widest(lengths, self.work) - lengths, " from ")
        before[~self.is_piece], after[~has_extent] = "", ""
        changes = texts != np.roll(texts, 1)
        before[follows] = choice(("", "width "), changes[follows])
        after[follows] = choice(("from ", " from "), changes[follows])
        texts[follows & ~changes] = ""
        after[has_overs & ~has_extent] = padded(padding[has_overs & ~has_extent])
        rows, tones = self._tones()
        spaces = padded(np.where(follows, changes, padding + 1)[rows])
        after[rows] = spaces + tones + choice(("", " from "), has_extent[rows])
        return before, texts, after

    def _tones(self) -> tuple[Ints, Strings]:
        """The rows that state a colour, and what they say. On a grid point with only black, none does."""
        is_toned = (self.pieces["color"] != BLACK) | (self.pieces["shade"] != NO_SHADE)
        if not is_toned.any():
            return np.zeros(0, np.int64), _same("", 0)
        colors, shades = self._spread(self.pieces["color"], BLACK), self._spread(self.pieces["shade"], NO_SHADE)
        changes = (colors != np.roll(colors, 1)) | (shades != np.roll(shades, 1)) | ~self.follows
        rows = np.flatnonzero(self.is_piece & changes & np.isin(self.point, self.point[self._spread(is_toned, False)]))
        return rows, choice(COLORS, colors[rows]) + _shades(shades[rows], " {}")

    def _add_overs(self, endings: Strings) -> Bools:
        """Put `over` before the ending of each vertical's last row, and answer with those rows."""
        overs, work, points = self.geometry.overs, owners(self.geometry.over_offsets), self.points
        listed: defaultdict[int, list[str]] = defaultdict(list)
        for x, y in sorted(
            {*zip(*(points.number(work, axis, overs["xy"[axis]]).tolist() for axis in (X, Y)), strict=True)}
        ):
            listed[x].append(points.positions.texts[y] if ends_overs(points.names.texts[y]) else points.names.texts[y])
        has_overs = np.zeros(len(endings), np.bool_)
        last_rows = (
            dict(zip(self.point[self.is_piece].tolist(), np.flatnonzero(self.is_piece), strict=True)) if listed else {}
        )
        for x in listed.keys() & last_rows.keys():
            has_overs[last_rows[x]], endings[last_rows[x]] = (
                True,
                f" over {', '.join(listed[x])}{endings[last_rows[x]]}",
            )
        return has_overs


def _keywords(words: Sequence[str], chosen: Ints, work: Ints) -> Strings:
    """Each row's first word, indented, and padded to the longest in its work."""
    sizes = np.array([len(word) for word in words])
    padded_words = [f"{INDENT}{word:{size}} " for size in range(sizes.max() + 1) for word in words]
    return choice(padded_words, widest(sizes[chosen], work) * len(words) + chosen)


def _extents(pieces: Table, work: Ints, points: Points) -> list[Table]:
    """Each piece's `START`, ` to ` and `END`; and whether it spans the canvas, so that these can be left out."""
    along, ends, spans = 1 - pieces["axis"], [], pieces["start"] < pieces["end"]
    for end in ("start", "end"):
        point = points.number(work, along, pieces[end])
        texts, gaps, fills = points.names.texts.take(point), pieces[f"{end}_gap"], pieces[f"{end}_fill"]
        has_gap = (gaps != 0) | (fills != FILL_BOTH)
        filled = choice(
            [fill_word(axis, fill) for axis in (X, Y) for fill in range(3)], (pieces["axis"] * 3 + fills)[has_gap]
        )
        texts[has_gap] += " gap " + spelled(gaps[has_gap]).texts + filled
        spans &= points.is_edge[point] & ~has_gap
        ends.append(texts)
    ends[1][pieces["start"] > pieces["end"]] += " backwards"
    return [ends[0], _same(" to ", len(pieces)), ends[1], spans]


def _colors(batch: Batch, points: Points) -> list[str]:
    """Each work's paints, and then its insets."""
    geometry = batch.geometry
    paints, offsets = geometry.paints, geometry.paint_offsets + geometry.inset_offsets
    work = owners(offsets)
    is_inset = np.arange(len(work)) - offsets[work] >= np.diff(geometry.paint_offsets)[work]
    if is_inset.any():
        paints = np.empty(len(work), paints.dtype)
        paints[~is_inset], paints[is_inset] = geometry.paints, geometry.insets
    lengths = len("#rrggbb ") * (paints["shade"] != NO_SHADE) + len("inset ") * is_inset
    shades, given = padded(widest(lengths, work) - lengths), lengths > 0
    shades[given] = _shades(paints["shade"][given], "{} ") + choice(("", "inset "), is_inset[given]) + shades[given]
    color = _keywords(COLORS, paints["color"], work)
    left, right, top, bottom = (
        points.names.texts.take(points.number(work, axis, paints[side]))
        for axis, side in ((X, "left"), (X, "right"), (Y, "top"), (Y, "bottom"))
    )
    bottom[(paints["left"] > paints["right"]) | (paints["top"] > paints["bottom"])] += " backwards"
    endings = _notes([info.comments.paints if info.comments else {} for info in batch.infos], batch, offsets) + "\n"
    start, to, comma = (_same(text, len(paints)) for text in ("from ", " to ", ", "))
    return by_work([color, shades, start, left, to, right, comma, top, to, bottom, endings], offsets)


def _shades(shades: Table, template: str) -> Strings:
    distinct, rows = np.unique(shades, return_inverse=True)
    return choice(
        ("" if shade == NO_SHADE else template.format(shade_text(shade)) for shade in distinct.tolist()), rows
    )


def _notes(comments: list[Mapping[int, str]], batch: Batch, offsets: Ints) -> Strings:
    """The comment that follows each piece, or each paint, from those of each `Info`."""
    notes = _same("", offsets[-1])
    for work in np.flatnonzero(np.array([bool(given) for given in comments])[batch.info_rows]):
        for number, text in comments[batch.info_rows[work]].items():
            if text.strip() and 0 <= number < offsets[work + 1] - offsets[work]:
                notes[offsets[work] + number] = f"  {comment(text)}"
    return notes


def _same(text: str, rows: int) -> Strings:
    return choice([text], np.zeros(rows, np.int64))
