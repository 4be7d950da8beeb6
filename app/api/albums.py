"""Many photographs at once: extracted side by side, written out, and summed up."""

import contextlib
import itertools
import logging
import sys
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from stijl.api import extracting
from stijl.api.files import save
from stijl.api.language import require_sketch_file, sketch_hiding
from stijl.engine.extraction.evidence import Extraction
from stijl.engine.extraction.hints import CanvasLike, CornersLike, Hints, HintTable
from stijl.files.atomic import STANDARD, is_standard_output, together, write_whole
from stijl.files.authorship import require_replaceable
from stijl.files.folders import files_in
from stijl.files.ids import UniqueIds
from stijl.files.outputs import FIELD, safe_name
from stijl.files.progress import progress
from stijl.files.suffixes import FORMATS, PHOTOGRAPH, suffix_of
from stijl.files.tables import table_file, write_table
from stijl.grammar.batch import Batch
from stijl.grammar.errors import OutOfScopeError, Place, StijlError
from stijl.grammar.inputs import open_input, protecting
from stijl.grammar.kernel import in_threads
from stijl.grammar.masks import Hidden
from stijl.grammar.violations import violations
from stijl.grammar.words import WHITE
from stijl.render import overlay as overlays
from stijl.render.drawing import Drawing

SUFFIXES = [suffix for suffix, format in FORMATS.items() if format.read is PHOTOGRAPH.read]
log = logging.getLogger("stijl")


class Outcome(NamedTuple):
    file: str
    result: Extraction | StijlError
    overlay: bytes = b""


class Row(NamedTuple):
    """Of the summary."""

    file: str
    id: str | None
    result: str
    lines: int | None = None
    colored: int | None = None
    doubts: int | None = None
    confidence: float | None = None
    reason: str = ""


STATUS = {"legal": 0, "unsure": 0, "illegal": 1, "out-of-scope": 1, "unreadable": 2}


class Album:
    """Pictures and folders of them, with the options of `stijl extract`, which count before the table's rows."""

    def __init__(
        self,
        paths: Sequence[str],
        table: str | None = None,
        *,
        corners: CornersLike | None = None,
        canvas: CanvasLike | None = None,
        turn: int | None = None,
        lines_only: bool = False,
        force: bool = False,
        hide: Hidden | None = None,
    ) -> None:
        extracting.require_opencv()
        self.files = [file for path in paths for file in _pictures_in(path)]
        self.table = _read_table(table) if table else None
        self.hints = [self._row_of(file).overridden(corners, canvas, turn).hiding(hide) for file in self.files]
        self.lines_only, self.force = lines_only, force

    def _row_of(self, file: str) -> Hints:
        hints = self.table.find(file) if self.table else None
        if self.table and not hints:
            log.warning("%s has no row in %s.", file, self.table.name)
        return hints or Hints()

    def outcomes(self, with_overlays: bool = False, jobs: int | None = None) -> Iterator[Outcome]:
        """In the order of the files. A bad one has its error as its result."""

        def read(job: tuple[str, Hints]) -> Outcome:
            file, hints = job
            source, name = (sys.stdin.buffer.read(), "<stdin>") if file == STANDARD else (file, file)
            try:
                picture = extracting.open_picture(source, name)
                result = extracting.extract_decoded(picture, name, hints, self.lines_only, self.force)
            except StijlError as error:
                return Outcome(name, error.with_traceback(None))
            return Outcome(name, result, extracting.overlay(picture, result) if with_overlays else b"")

        return in_threads(read, zip(self.files, self.hints, strict=True), jobs)

    def save(
        self,
        out: str | None,
        drawing: Drawing | None,
        overlay: str | None,
        summary: str | None,
        jobs: int | None,
        table: str | None = None,
    ) -> int:
        """Write the works, their overlays and the summary, and answer with the exit status."""
        if overlay and suffix_of(overlay) != ".png":
            raise StijlError("an overlay is a PNG picture", "end its name in .png", Place(overlay))
        if sum(is_standard_output(name) for name in (out or STANDARD, summary) if name) > 1:
            raise StijlError("the works and the summary cannot share standard output", "name a file for one of them")
        if self.hints[0].hidden:
            require_sketch_file(out)
            if len(self.files) > 1 and not FIELD.search(out or ""):
                raise StijlError("each sketch needs a file of its own", "name them as in -o 'sketches/{id}.stijl'")
        rows: list[Row] = []
        with protecting(self.files), together(), contextlib.ExitStack() as stack:
            write_summary = stack.enter_context(table_file(summary)) if summary else None
            with contextlib.closing(self._works(rows, overlay, jobs)) as works:
                if self.hints[0].hidden:
                    for number, work in enumerate(works):
                        sketch = sketch_hiding(work[0], self.hints[len(rows) - 1].hidden)
                        _write_numbered(out or STANDARD, work[0].id, number, sketch.text.encode())
                elif (first := next(works, None)) is not None:
                    save(itertools.chain([first], works), out, drawing, table=table, jobs=1)
            columns = dict(zip(Row._fields, zip(*rows, strict=True), strict=True))
            if write_summary:
                write_summary([columns])
        if len(rows) > 1:
            with contextlib.redirect_stdout(sys.stderr):
                write_table(columns)
            counts = Counter(row.result for row in rows)
            log.info("%d pictures: %s", len(rows), ", ".join(f"{counts[r]} {r}" for r in STATUS if counts[r]))
        return max(STATUS[row.result] for row in rows)

    def _works(self, rows: list[Row], overlay: str | None, jobs: int | None) -> Generator[Batch, None, None]:
        unique_ids, thumbnails = UniqueIds(), []
        with progress("Extracting", len(self.files)) as advance:
            for file, result, picture in self.outcomes(bool(overlay), jobs):
                advance(1)
                if isinstance(result, StijlError):
                    rows.append(self._failure(file, result))
                    continue
                work = unique_ids(result.composition.batch)
                rows.append(self._success(file, replace(result, composition=work[0])))
                if overlay and (len(self.files) == 1 or FIELD.search(overlay)):
                    _write_numbered(overlay, work[0].id, sum(row.id is not None for row in rows) - 1, picture)
                elif overlay:
                    thumbnails.append(overlays.thumbnail(picture, work[0].id))
                yield work
        if overlay and thumbnails:
            write_whole(overlay, overlays.contact_sheet(thumbnails))

    def _failure(self, file: str, error: StijlError) -> Row:
        is_outside = isinstance(error, OutOfScopeError)
        if len(self.files) == 1 or not is_outside:
            log.error("%s", error.report())
        return Row(file, None, "out-of-scope" if is_outside else "unreadable", reason=error.message)

    def _success(self, file: str, extraction: Extraction) -> Row:
        work, doubts = extraction.composition, extraction.doubts
        found = violations(work.batch)
        if len(self.files) == 1:
            for note in (*found, *(f"{file}: doubt: {doubt}" for doubt in doubts)):
                log.warning("%s", note)
        counts = len(work.pieces), sum(paint.color != WHITE for paint in work.paints), len(doubts)
        reason = ", ".join(dict.fromkeys(violation.code for violation in found))
        if (verdict := extraction.verdict) == "unsure":
            reason = "look " + "; ".join(str(doubt) for doubt in doubts if doubt.decisive)
        if len(self.files) == 1:
            log.info("%s: %s (confidence %.2f)", file, verdict, extraction.confidence)
        return Row(file, work.id, verdict, *counts, extraction.confidence, reason)


def _pictures_in(path: str) -> list[str]:
    if not Path(path).is_dir():
        return [path]
    files = [file for file in files_in(Path(path)) if suffix_of(file) in SUFFIXES]
    if not files:
        raise StijlError("this folder holds no pictures", f"Stijl reads {', '.join(SUFFIXES)}", Place(path))
    return files


def _read_table(name: str) -> HintTable:
    try:
        with open_input(name) as file:
            return HintTable(file.read(), name)
    except OSError as error:
        raise StijlError(f"cannot read this: {error.strerror}", place=Place(name)) from None


def _write_numbered(pattern: str, id: str, number: int, content: bytes) -> None:
    path = FIELD.sub(lambda field: field[0].format(id=safe_name(id), n=number), pattern)
    if path != pattern:
        require_replaceable(path)
    write_whole(path, content)
