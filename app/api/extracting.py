"""Compositions from photographs."""

import contextlib
import importlib
import io
import os
import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from stijl.engine.extraction.evidence import Extraction
from stijl.engine.extraction.hints import CanvasLike, CornersLike, Hints
from stijl.engine.extraction.pictures import Picture, decode
from stijl.grammar.batch import Batch
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.info import Info, Source
from stijl.grammar.inputs import open_input
from stijl.grammar.masks import Hidden

PictureSource = str | os.PathLike[str] | bytes | BinaryIO

_loading_opencv = threading.Lock()


def extract(
    picture: PictureSource,
    *,
    corners: CornersLike | None = None,
    canvas: CanvasLike | None = None,
    turn: int = 0,
    info: Info | None = None,
    lines_only: bool = False,
    force: bool = False,
    hide: Hidden | None = None,
) -> Extraction:
    """Read the composition in a picture, such as a JPEG, PNG or HEIC: a path, bytes or an open file.

    The result has the `composition`, legal or not, the `corners` of its canvas, and the `doubts`. The options are those
    of `stijl extract`. A picture that the grammar does not describe raises `OutOfScopeError`, unless `force` is set.
    What `hide` covers is not read, and `stijl.vary(result.composition, hide=result.hidden)` is the sketch to restore.
    """
    name = os.fspath(picture) if isinstance(picture, str | os.PathLike) else ""
    hints = Hints(info or Info()).overridden(corners, canvas, turn).hiding(hide)
    return extract_decoded(open_picture(picture, name), name, hints, lines_only, force)


def overlay(picture: PictureSource | Picture, extraction: Extraction, size: int | None = None) -> bytes:
    """A PNG of an extraction, drawn over the picture that it came from. `size` is its longer side."""
    from stijl.render.overlay import overlay

    pixels, full_size = picture if isinstance(picture, Picture) else open_picture(picture, "")
    doubts = [(doubt.box, doubt.confidence) for doubt in extraction.doubts]
    return overlay(pixels, np.divide(extraction.corners, full_size), extraction.composition, doubts, size)


def read_picture(picture: PictureSource, name: str = "") -> Batch:
    """A picture's composition, as the suffix table reads it."""
    name = name or str(picture)
    return extract_decoded(open_picture(picture, name), name, Hints()).composition.batch


def require_opencv() -> None:
    """Load it, one thread at a time: while it loads, it leaves a half-made module where other threads would find it."""
    try:
        with _loading_opencv:
            importlib.import_module("cv2")
    except ModuleNotFoundError:
        raise StijlError(
            "reading a picture needs OpenCV", 'install it with pip install ".[extract]" in a clone of Stijl'
        ) from None


def open_picture(picture: PictureSource, name: str) -> Picture:
    require_opencv()
    with _about(name):
        if not isinstance(picture, str | os.PathLike):
            return decode(io.BytesIO(picture) if isinstance(picture, bytes) else picture)
        try:
            with open_input(picture) as file:
                return decode(file)
        except OSError as error:
            raise StijlError(f"cannot read this: {error.strerror}") from None


def extract_decoded(
    picture: Picture, name: str, hints: Hints, lines_only: bool = False, force: bool = False
) -> Extraction:
    from stijl.engine.extraction.pipeline import extract_picture

    stem = Path(name).stem.strip("<>") or "picture"
    info = replace(hints.info, id=hints.info.id or stem, source=Source(Place(name)) if name else None)
    with _about(name):
        return extract_picture(picture, replace(hints, info=info), lines_only, force)


@contextlib.contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except StijlError as error:
        error.place = Place(name) if name else None
        raise
