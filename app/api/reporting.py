"""A report on photographs and works, to hand over: one page, and the same as one table."""

import io
import itertools
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from stijl.api import extracting
from stijl.api.albums import STATUS, SUFFIXES, Album
from stijl.api.rules import SketchLike, StyleLike, sketch_with, style_of
from stijl.api.scoring import CAVEAT
from stijl.engine.extraction.doubts import open_doubts
from stijl.engine.extraction.evidence import Extraction
from stijl.engine.extraction.hints import Hints
from stijl.engine.extraction.pictures import Picture
from stijl.engine.judge.verdicts import Judge
from stijl.files import tables
from stijl.files.atomic import PathLike, is_standard_output, write_whole
from stijl.files.ids import identified
from stijl.files.inputs import find_inputs, read_inputs
from stijl.files.progress import progress
from stijl.files.suffixes import suffix_of
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.inputs import protecting
from stijl.grammar.kernel import in_threads
from stijl.grammar.language.overrides import Constants
from stijl.grammar.measures import OneOrMore
from stijl.reports.entries import Entry, judge, real_paintings
from stijl.reports.works_page import works_page

MAX_ENTRIES = 10_000
PICTURE_SIDE = 640  # pixels
JPEG_QUALITY = 80
PAGES = (".html", ".htm")
OF_SCORES = ("score", "rank", "log_prob", "for", "against", "surprises", "begun", "earliest", "latest", "typical")


@dataclass(frozen=True)
class Photographed:
    """A picture with a reading that is already made, and may have been corrected."""

    picture: extracting.PictureSource
    extraction: Extraction
    name: str = ""


Subject = PathLike | Batch | Composition | Photographed


class Findings(NamedTuple):
    """An entry for each work, and for each file that gave none."""

    entries: list[Entry]
    style: str
    has_paintings: bool

    @property
    def status(self) -> int:
        """As the command's: 1 if a work is illegal or fails a rule, and 2 if a file could not be read."""
        return max(max(STATUS[entry.verdict], bool(entry.failed_rules)) for entry in self.entries)

    def html(self) -> str:
        return works_page(*self)

    def table(self) -> dict[str, list[Any]]:
        rows = list(map(_row, self.entries))
        return {name: [row[name] for row in rows] for name in rows[0]}

    def csv(self) -> str:
        tables.WRITERS[".csv"]([self.table()], file := io.BytesIO())
        return file.getvalue().decode()

    def save(self, out: PathLike | None) -> None:
        """A page, or a table in any of its formats. Standard output gets CSV."""
        if (suffix := _format_of(out)) in PAGES:
            write_whole(out, self.html())
        else:
            tables.write_table(self.table(), out, suffix)

    def __repr__(self) -> str:
        return "\n".join(f"{entry.work.id if entry.work else entry.file}: {entry.verdict}" for entry in self.entries)


def report(
    inputs: Subject | Iterable[Subject],
    out: PathLike | None = None,
    *,
    rules: SketchLike | None = None,
    require: OneOrMore = (),
    style: StyleLike | None = None,
    info: PathLike | None = None,
    set: Constants | None = None,
    jobs: int | None = None,
) -> Findings:
    """Read, check, score and date pictures, folders, files of works, or works. It cannot authenticate a painting.

    The result has `html()`, `csv()`, `table()` and `entries`, and is saved to `out` if that is given. `rules`,
    `require` and `set` are as for `check`. `info` is a table with a row for each picture, as `stijl extract` takes it.
    """
    _format_of(out)
    subjects = [inputs] if isinstance(inputs, str | os.PathLike | Batch | Composition | Photographed) else list(inputs)
    with protecting():
        sketch = sketch_with(rules, require, set)
        judging = style_of(sketch, style)
        Judge(judging)  # which says so, if the style has none
        entries = _read(subjects, info, jobs)
        paintings = real_paintings()
        judge(entries, sketch, judging, paintings)
        findings = Findings(entries, judging.name, paintings is not None)
        if out is not None:
            findings.save(out)
    return findings


def _format_of(out: PathLike | None) -> str:
    suffix = ".csv" if out is None or is_standard_output(out) else Path(out).suffix.lower()
    if suffix not in (*PAGES, *tables.WRITERS):
        hint = f"end its name in .html for a page, or in {', '.join(tables.WRITERS)} for a table"
        raise StijlError("a report cannot be written in this format", hint, Place(str(out)))
    return suffix


def _read(subjects: list[Subject], info: PathLike | None, jobs: int | None) -> list[Entry]:
    """A bad file has an entry that says why, unless nothing else is left to report."""
    subjects = [each for subject in subjects for each in _expanded(subject)]
    pictures = [each for each in subjects if isinstance(each, str) and suffix_of(each) in SUFFIXES]
    _require_room(len(subjects))
    if info and not pictures:
        raise StijlError("the table of --info is about pictures, and there are none", "leave it out")
    album = Album(pictures, os.fspath(info) if info else None) if pictures else None
    hints, errors = dict(zip(pictures, album.hints if album else (), strict=True)), list[StijlError]()

    def entries_of(subject: Subject) -> list[Entry]:
        if isinstance(subject, Batch | Composition):
            return _of_works("", Batch.each(subject))
        name = _shown(subject.name if isinstance(subject, Photographed) else os.fspath(subject))
        try:
            if isinstance(subject, Photographed):
                return [_of_reading(name, extracting.open_picture(subject.picture, name), subject.extraction)]
            if (path := os.fspath(subject)) in hints:
                return [_of_picture(name, path, hints[path])]
            return _of_works(name, read_inputs([path]))
        except StijlError as error:
            errors.append(error)
            return [Entry.failed(name, error)]

    entries: list[Entry] = []
    with progress("Reading", len(subjects)) as advance:
        for are_pictures, group in itertools.groupby(subjects, lambda each: isinstance(each, str) and each in hints):
            for own in in_threads(entries_of, group, jobs if are_pictures else 1):
                entries += own
                _require_room(len(entries))
                advance(1)
    if len(errors) == len(entries):
        raise errors[0] if errors else StijlError("there is nothing to report on")
    read = [entry for entry in entries if entry.work]
    works = Batch.join(identified([Batch.join(entry.work for entry in read if entry.work)], MAX_ENTRIES))
    for entry, work in zip(read, works, strict=True):
        entry.work = work
    return entries


def _expanded(subject: Subject) -> list[Subject]:
    return [input.name for input in find_inputs(subject)] if isinstance(subject, str | os.PathLike) else [subject]


def _require_room(count: int) -> None:
    if count > MAX_ENTRIES:
        hint = "report on a part at a time; 'stijl check' and 'stijl score' take any number"
        raise LimitError(f"there are too many works for one report; the limit is {MAX_ENTRIES:,}", hint)


def _shown(path: str) -> str:
    """A report is handed over, so it does not tell which folders its files lay in."""
    return os.fsencode(Path(path).name).decode(errors="replace")


def _of_works(name: str, batches: Iterator[Batch]) -> list[Entry]:
    return [Entry(name, work) for work in itertools.islice(itertools.chain.from_iterable(batches), MAX_ENTRIES + 1)]


def _of_picture(name: str, path: str, hints: Hints) -> Entry:
    picture = extracting.open_picture(path, path)
    try:
        return _of_reading(name, picture, extracting.extract_decoded(picture, name, hints))
    except StijlError as error:
        return Entry.failed(name, error, _jpeg(_reduced(picture)))


def _of_reading(name: str, picture: Picture, extraction: Extraction) -> Entry:
    extraction = replace(extraction, doubts=tuple(open_doubts(extraction.composition)))
    small = _reduced(picture)
    png = extracting.overlay(picture._replace(pixels=np.asarray(small)), extraction, PICTURE_SIDE)
    photograph, overlay = _jpeg(small), _jpeg(Image.open(io.BytesIO(png)))
    return Entry(name, extraction.composition, photograph=photograph, overlay=overlay, confidence=extraction.confidence)


def _reduced(picture: Picture) -> Image.Image:
    """It is made from the pixels alone, so it has no metadata."""
    image = Image.fromarray(picture.pixels)
    image.thumbnail((PICTURE_SIDE, PICTURE_SIDE), reducing_gap=1.0)
    return image


def _jpeg(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
    return file.getvalue()


def _row(entry: Entry) -> dict[str, Any]:
    info, near = entry.work.info if entry.work else None, entry.nearest
    return {
        "file": entry.file,
        **{name: getattr(info, name, None) for name in ("id", "title", "year")},
        "verdict": entry.verdict,
        "confidence": entry.confidence,
        "reason": entry.reason,
        "doubts": list(map(str, entry.doubts)),
        "violations": [f"{violation.code}: {violation.message}" for violation in entry.violations],
        "rules_passed": [rule.text for rule in entry.rules if not rule.failure],
        "rules_failed": [rule.failure for rule in entry.failed_rules],
        **{name: entry.scores.get(name) for name in OF_SCORES},
        "nearest": near.ids[0] if near else None,
        "nearest_title": near.works[0].info.title if near else None,
        "nearest_year": near.works[0].info.year if near else None,
        "distance": round(float(near.distances[0]), 3) if near else None,
        "note": CAVEAT,
    }
