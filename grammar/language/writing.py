"""Writes works as `.stijl` text that reads back unchanged, laid out as the formatter would."""

import logging
from collections.abc import Mapping

import numpy as np

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.geometry import Bools, Ints, Table, offsets_of, owners
from stijl.grammar.language.headings import INDENT, comment, facts, opening, remarks
from stijl.grammar.language.ids import Ids
from stijl.grammar.language.limits import VERSION
from stijl.grammar.language.literals import shade_text, word_text
from stijl.grammar.language.names import fill_word
from stijl.grammar.language.naming import Points
from stijl.grammar.language.texts import Strings, by_work, choice, padded, spelled, widest
from stijl.grammar.words import COLORS, DIRECTIONS, FILL_BOTH, NO_SHADE, X, Y

VERSION_LINE = f"stijl {VERSION}\n"
HEADER = VERSION_LINE.encode()
BLOCK = 4096  # works
STRETCHES_IN_A_STATEMENT = 4


def write(batch: Batch) -> str:
    """One file's text. A repeated id gets a number after it, since ids are unique in a file."""
    return VERSION_LINE + "".join(_texts(batch, Ids()))


def write_each(batch: Batch) -> list[str]:
    """A whole file's text for each work."""
    return [VERSION_LINE + text for text in _texts(batch, None)]


def encode(batch: Batch) -> bytes:
    """A part of a file, which starts with `HEADER`. The caller keeps the ids unique."""
    return "".join(_texts(batch, None)).encode()


def _texts(batch: Batch, ids: Ids | None) -> list[str]:
    return [text for block in batch.blocks(BLOCK) for text in _compositions(block, ids)]


def _compositions(batch: Batch, ids: Ids | None) -> list[str]:
    points = Points(batch)
    parts = zip(_headings(batch, points, ids), _lines(batch, points), _colors(batch, points), strict=True)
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
        shared.append((start, "".join(statements.values()), index, f" {info.unit}\n" if info.unit else "\n"))
    sides = (points.positions.texts.take(points.far_edges[axis]).tolist() for axis in (X, Y))
    headings = []
    for id, row, number, width, height in zip(
        work_ids, batch.info_rows.tolist(), batch.numbers.tolist(), *sides, strict=True
    ):
        start, known, index, unit = shared[row]
        index = index if number == NOT_GENERATED else f"{INDENT}meta index {number}\n"
        headings.append(f"{start}{word_text(id)}\n{known}{index}{INDENT}canvas {width} x {height}{unit}")
    return headings


def _lines(batch: Batch, points: Points) -> list[str]:
    """A row for each piece, and for each grid point and name that no piece declares."""
    geometry = batch.geometry
    pieces, piece_work = geometry.pieces, owners(geometry.piece_offsets)
    piece_point = points.number(piece_work, pieces["axis"], pieces["at"])
    is_bare = ~points.is_edge
    is_bare[piece_point] = False
    point = np.concatenate([piece_point, np.flatnonzero(is_bare), points.alias_points])
    starts = np.concatenate([pieces["start"], np.full(len(point) - len(pieces), 999)])
    order = np.argsort(point * 1000 + starts, kind="stable")
    point, work, is_piece = point[order], points.work[point[order]], order < len(pieces)
    is_alias = order >= len(order) - len(points.aliases)

    def spread(values: Strings | Ints | Bools, blank: object) -> Table:
        """From a value for each piece to one for each row."""
        return np.concatenate([values, np.full(len(order) - len(values), blank, values.dtype)]).take(order)

    notes = spread(
        _notes([i.comments.pieces if i.comments else {} for i in batch.infos], batch, geometry.piece_offsets), ""
    )
    follows = np.zeros(len(order) + 1, np.bool_)  # the row carries on the statement before it
    follows[1:-1] = (point[1:] == point[:-1]) & is_piece[1:] & (notes[1:] == "") & (notes[:-1] == "")
    follows[:-1] &= (np.arange(len(point)) - np.searchsorted(point, point)) % STRETCHES_IN_A_STATEMENT > 0
    follows, is_followed = follows[:-1], follows[1:]

    name, at = points.names.take(point), points.positions.take(point)
    by_name = points.is_edge[point] | is_alias
    at.texts[by_name], at.lengths[by_name] = name.texts[by_name], name.lengths[by_name]
    name.texts[by_name], name.lengths[by_name] = "", 0
    aliases = [points.aliases[row] for row in order[is_alias] - (len(order) - len(points.aliases))]
    name.texts[is_alias], name.lengths[is_alias] = aliases, [len(alias) for alias in aliases]
    width = spelled(pieces["width"])
    width_texts, width_lengths = spread(width.texts, ""), spread(width.lengths, 0) * ~follows
    *extent, spans = _extents(pieces, piece_work, points)
    extent = [spread(column, "") for column in extent]
    stated = is_piece & (~spread(spans, True) | follows | is_followed)
    for column in extent:
        column[~stated] = ""

    words = (*"xy", *DIRECTIONS)
    word = points.axis[point] + 2 * is_piece
    sizes = np.array([len(text) for text in words])
    heads = [f"{INDENT}{text:{size}} " for size in range(sizes.max() + 1) for text in words]
    name_room = widest(name.lengths, work)
    columns = [
        choice(heads, widest(sizes[word], work) * len(words) + word),
        name.texts,
        padded(name_room - name.lengths + (name_room > 0), "at "),
        at.texts,
        padded(widest(at.lengths, work) - at.lengths, " width "),
        width_texts,
        padded(widest(width_lengths, work) - width_lengths, " from "),
    ]
    columns[4][~is_piece], columns[6][~stated] = "", ""
    widens = follows & (width_texts != np.roll(width_texts, 1))
    for column in columns[:5]:
        column[follows] = ""
    columns[4][widens], columns[6][follows] = "width ", choice(("from ", " from "), widens[follows])
    width_texts[follows & ~widens] = ""
    endings = choice(("\n", ", "), is_followed)
    endings[notes != ""] = notes[notes != ""] + "\n"
    return by_work([*columns, *extent, endings], offsets_of(np.bincount(work, minlength=len(batch))))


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
    paints, offsets = batch.geometry.paints, batch.geometry.paint_offsets
    work, shaded = owners(offsets), paints["shade"] != NO_SHADE
    shades = choice(("", " " * len("#rrggbb ")), widest(shaded.astype(np.int64), work))
    shades[shaded] = [f"{shade_text(shade)} " for shade in paints["shade"][shaded].tolist()]
    sizes = np.array([len(name) for name in COLORS])
    heads = [f"{INDENT}{name:{size}} " for size in range(sizes.max() + 1) for name in COLORS]
    color = choice(heads, widest(sizes[paints["color"]], work) * len(COLORS) + paints["color"])
    left, right, top, bottom = (
        points.names.texts.take(points.number(work, axis, paints[side]))
        for axis, side in ((X, "left"), (X, "right"), (Y, "top"), (Y, "bottom"))
    )
    bottom[(paints["left"] > paints["right"]) | (paints["top"] > paints["bottom"])] += " backwards"
    endings = _notes([info.comments.paints if info.comments else {} for info in batch.infos], batch, offsets) + "\n"
    start, to, comma = (_same(text, len(paints)) for text in ("from ", " to ", ", "))
    return by_work([color, shades, start, left, to, right, comma, top, to, bottom, endings], offsets)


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
