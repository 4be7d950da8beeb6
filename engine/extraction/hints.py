"""What users know of a photograph beforehand, from options or from a row of their table."""

import contextlib
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath, PureWindowsPath

import numpy as np

from stijl.engine.extraction.doubts import Sides
from stijl.engine.extraction.evidence import Corners
from stijl.grammar.errors import StijlError
from stijl.grammar.formats.info_table import info_of, size_of
from stijl.grammar.formats.tables import Record, read_table
from stijl.grammar.geometry import Floats
from stijl.grammar.info import Info
from stijl.grammar.masks import Hidden, read_hidden
from stijl.grammar.words import MILLIMETRES

CornersLike = str | Sequence[Sequence[float]] | Sequence[float]
CanvasLike = str | Sequence[float]

LENGTH = rf"(\d+(?:[.,]\d+)?) ?({'|'.join(MILLIMETRES)})?"
SIZE = re.compile(rf"{LENGTH} ?[x×*] ?{LENGTH}")
THOUSANDS = re.compile(r",\d{3}(?!\d)")  # 1,250 could be either of two numbers
SIZE_COLUMNS, TURN_COLUMNS = ("canvas", "size"), ("turn", "turn_clockwise")


@dataclass(frozen=True)
class Hints:
    info: Info = field(default_factory=Info)
    corners: Corners | None = None
    canvas: tuple[float, float] | None = None
    turn: int = 0  # clockwise, from how the work lies in the picture to upright
    hidden: tuple[Sides, ...] = ()  # what is not to be read, in shares of the upright canvas

    def overridden(self, corners: CornersLike | None, canvas: CanvasLike | None, turn: float | None) -> "Hints":
        hints = self if corners is None else replace(self, corners=read_corners(corners))
        if canvas is not None:
            size, unit = read_canvas(canvas)
            hints = replace(hints, canvas=size, info=replace(self.info, unit=unit or self.info.unit))
        if turn is not None and turn % 90:
            raise StijlError(f"a work cannot be turned by {turn:g} degrees", "turn it by 90, 180 or 270, clockwise")
        return hints if turn is None else replace(hints, turn=int(turn % 360))

    def hiding(self, hidden: Hidden | None) -> "Hints":
        return replace(self, hidden=read_hidden(hidden, self.canvas)) if hidden else self


def read_corners(given: CornersLike) -> Corners:
    """Four points, clockwise. Given in another order, they are put clockwise from the picture's top left."""
    hint = "give four corners in pixels, clockwise from the top left, such as '40,32 610,35 605,700 38,690'"
    try:
        numbers = re.findall(r"[^\s,;()\[\]]+", given) if isinstance(given, str) else given
        points = np.array(numbers, float).reshape(4, 2)
    except (ValueError, TypeError):
        raise StijlError(f"'{str(given)[:80]}' is not four corners", hint) from None
    if not (np.abs(points) < 1e6).all():
        raise StijlError("a corner lies far outside any picture", hint)
    if not _is_clockwise(points):
        points = _clockwise(points)
    if not _is_clockwise(points):
        raise StijlError("these corners enclose no four-sided shape", hint)
    first, second, third, fourth = ((x, y) for x, y in points.tolist())
    return first, second, third, fourth


def _clockwise(points: Floats) -> Floats:
    """The points in clockwise order, from the top left one."""
    across, down = (points - points.mean(axis=0)).T
    points = points[np.argsort(np.arctan2(down, across))]
    return np.roll(points, -points.sum(axis=1).argmin(), axis=0)


def _is_clockwise(points: Floats) -> bool:
    sides = np.roll(points, -1, axis=0) - points
    following = np.roll(sides, -1, axis=0)
    return bool((sides[:, 0] * following[:, 1] > sides[:, 1] * following[:, 0]).all())


def read_canvas(given: CanvasLike) -> tuple[tuple[float, float], str]:
    """A width and a height, and their unit if they have one."""
    sides, unit = [] if isinstance(given, str) else list(given), ""
    match = SIZE.fullmatch(" ".join(given.lower().split())) if isinstance(given, str) else None
    if match and not THOUSANDS.search(match[0]) and (match[2] or match[4]) == (match[4] or match[2]):
        sides, unit = [float(match[group].replace(",", ".")) for group in (1, 3)], match[4] or match[2] or ""
    if len(sides) != 2 or not all(math.isfinite(side) and 1e-3 <= side <= 1e6 for side in sides):
        raise StijlError(f"'{str(given)[:80]}' is no size of a canvas", "give width x height, such as '59.5x60cm'")
    return (float(sides[0]), float(sides[1])), unit


class HintTable:
    """A table with a row for each picture, which its `file` or else its `id` names, with or without the suffix."""

    def __init__(self, content: bytes, name: str) -> None:
        self.name = name
        self.rows: dict[tuple[str, ...], Hints] = {}
        for record in _records(content, name):
            file = record.text("file") or record.text("painting_id")
            if (key := _parts(file)) in self.rows:
                raise record.error(f"'{file}' has a row already", "keep one row for each picture")
            if key:
                self.rows[key] = _hints_of(record)

    def find(self, path: str) -> Hints | None:
        """The row that shares the longest end with the path."""
        parts = _parts(path)
        for name in (parts[-1], PurePath(parts[-1]).stem):
            for first in range(len(parts)):
                if hints := self.rows.get((*parts[first:-1], name)):
                    return hints
        longer = [hints for key, hints in self.rows.items() if key[-len(parts) :] == parts]
        return longer[0] if len(longer) == 1 else None


def _records(content: bytes, name: str) -> Iterator[Record]:
    try:
        return read_table(io.BytesIO(content), name, ["file"])
    except StijlError:
        with contextlib.suppress(StijlError):
            return read_table(io.BytesIO(content), name, ["painting_id"])
        raise


def _parts(path: str) -> tuple[str, ...]:
    return PureWindowsPath(path.casefold()).parts  # which splits at either kind of slash


def _hints_of(record: Record) -> Hints:
    used = ("file", "corners", *SIZE_COLUMNS, *TURN_COLUMNS)
    labels = record._replace(cells={column: cell for column, cell in record.cells.items() if column not in used})
    info = info_of(labels, record.text("painting_id"))
    canvas: CanvasLike | None = next(filter(None, map(record.text, SIZE_COLUMNS)), None)
    canvas = size_of(record) or canvas
    turn = next((record.number(column) for column in TURN_COLUMNS if record.text(column)), None)
    try:
        return Hints(info).overridden(record.text("corners") or None, canvas, turn)
    except StijlError as error:
        raise record.error(error.message, error.hint) from None
