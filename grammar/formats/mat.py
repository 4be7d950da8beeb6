"""The MATLAB file of Andrzejewski, Stork, Zhu and Spronk (2010), whose pixels and indices count from 1."""

import functools
import pickle
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.geometry import Floats
from stijl.grammar.info import GridPoint, Info, Source
from stijl.grammar.words import BLACK, BLUE, HORIZONTAL, RED, VERTICAL, WHITE, YELLOW

COLOR_CODES = {1: WHITE, 2: RED, 3: YELLOW, 4: BLUE, 5: BLACK}
EARLIER_LABEL = -1
HINT = "Stijl reads .mat files that hold names, labels and reps as MondriansAndTransatlantics.mat does"
LOADER = """
import io, pickle, sys, scipy.io
variables = scipy.io.loadmat(io.BytesIO(sys.stdin.buffer.read()), variable_names=("names", "labels", "reps"))
pickle.dump(variables, sys.stdout.buffer)
"""

# As in No.111940-1942 (No. 11, begun 1940 and finished 1942) and Composition1921A.
NAME = re.compile(r"(?P<title>.*?)(?P<year>1[89]\d\d)(?:-(?P<finished>1[89]\d\d))?(?P<suffix>[A-Za-z]?)")
WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*\.?|\d+")
SMALL_WORDS = {"With", "And", "Of", "De", "La"}


def read(file: BinaryIO, name: str) -> Iterator[Batch]:
    if (variables := _variables(file.read())) is None:
        raise StijlError("this is no MATLAB file, or it is damaged or cut short", HINT, Place(name))
    try:
        records = zip(*(variables[key].ravel() for key in ("names", "labels", "reps")), strict=True)
        works, seen = [], Counter[str]()
        for title, label, record in records:
            info = _info(str(title.item()), earlier=label == EARLIER_LABEL)
            seen[info.id] += 1
            unique = info.id if seen[info.id] == 1 else f"{info.id}.{seen[info.id]}"
            works.append(_work(record, replace(info, id=unique, source=Source(Place(name)))))
    except LimitError as error:
        raise LimitError(error.message, place=Place(name)) from None
    except (LookupError, ValueError, TypeError, AttributeError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise StijlError(f"this MATLAB file does not hold paintings: {cause}", HINT, Place(name)) from None
    yield Batch.join(works)


@functools.lru_cache(maxsize=1)
def _variables(content: bytes) -> Any:
    """Some damaged files crash SciPy's reader outright, so it runs in a process of its own."""
    run = subprocess.run([sys.executable, "-P", "-c", LOADER], input=content, capture_output=True, check=False)
    return None if run.returncode else pickle.loads(run.stdout)


def _info(name: str, earlier: bool) -> Info:
    parts = match.groupdict("") if (match := NAME.fullmatch(name)) else {"title": name}
    words = WORD.findall(parts["title"] + parts.get("suffix", ""))
    year, finished = (int(parts[key]) if parts.get(key) else None for key in ("year", "finished"))
    state = "earlier" if earlier else ""
    return Info(
        id="-".join(str(part).lower().rstrip(".") for part in (*words, year, state) if part),
        title=" ".join(word.lower() if word in SMALL_WORDS else word for word in words),
        year=year,
        finished=finished,
        state=state,
        meta={"mat_name": name},
    )


def _work(record: Any, info: Info) -> Composition:
    points = xs, ys = [_numbers(record[key]).ravel() - 1 for key in ("v_pts", "h_pts")]
    width, height = (_numbers(record[key]).item() - 1 for key in ("xmax", "ymax"))
    pieces = []
    for axis, prefix in ((VERTICAL, "v"), (HORIZONTAL, "h")):
        count = len(points[axis])
        extents = _numbers(record[f"{prefix}_ext"]).reshape(count, -1, 2)
        widths = _numbers(record[f"{prefix}_thick"]).reshape(count, -1)
        for point, pair in np.argwhere(widths > 0):  # a width of 0 is a seam or an edge
            start, end = sorted(_positions(points[1 - axis], extents[point, pair]))
            pieces.append(Piece(axis, float(points[axis][point]), start, end, float(widths[point, pair])))
    paints = []
    for sides, code in zip(_numbers(record["rect"]).reshape(-1, 4), record["rect_colors"].ravel(), strict=True):
        (left, right), (top, bottom) = _positions(xs, sides[:2]), _positions(ys, sides[2:])
        paints.append(Paint(COLOR_CODES[code.item()], left, top, right, bottom))
    grid = [GridPoint(axis, position) for axis in (VERTICAL, HORIZONTAL) for position in points[axis].tolist()]
    return Composition.build((width, height), _without_repeats(pieces), paints, info, grid)


def _without_repeats(pieces: list[Piece]) -> list[Piece]:
    """The file says which segments have a line, and may say so twice. A piece within one of its width adds nothing."""
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: (piece.axis, piece.at, piece.start, -piece.end)):
        last = kept[-1] if kept else None
        if not (last and last._replace(start=piece.start, end=piece.end) == piece and piece.end <= last.end):
            kept.append(piece)
    return kept


def _numbers(array: Any) -> Floats:
    return np.asarray_chkfinite(array, np.float64)


def _positions(points: Floats, indices: Floats) -> list[float]:
    if indices.min() < 1 or indices.max() > len(points):
        raise IndexError(f"an index is not between 1 and {len(points)}")
    return [float(points[int(index) - 1]) for index in indices]
