"""Photographs that were dropped on the page. They stay in memory, and only the last few."""

import hashlib
import io
from pathlib import PurePath
from typing import NamedTuple

from PIL import Image

import stijl
from stijl.api.extracting import open_picture
from stijl.engine.extraction.doubts import open_doubts
from stijl.engine.extraction.evidence import Corners, Extraction
from stijl.grammar.errors import OutOfScopeError, StijlError
from stijl.grammar.info import Info
from stijl.grammar.language.writing import write
from stijl.studio.doubts import without_pointers
from stijl.studio.parts import Box
from stijl.studio.readings import sized
from stijl.studio.views import Answer, work_of

KEPT = 3


class Photograph(NamedTuple):
    content: bytes
    size: tuple[int, int]
    preview: bytes  # a JPEG, upright as extraction sees it: browsers show no TIFF


class Photographs:
    def __init__(self) -> None:
        self._kept: dict[str, Photograph] = {}

    def add(self, content: bytes) -> Answer:
        pixels, size = open_picture(content, "")
        Image.fromarray(pixels).save(preview := io.BytesIO(), "JPEG", quality=90)
        key = hashlib.sha256(content).hexdigest()  # so that a text finds its photograph after a restart
        others = [item for item in self._kept.items() if item[0] != key]
        self._kept = dict([*others, (key, Photograph(content, size, preview.getvalue()))][-KEPT:])
        return {"key": key, "size": size}

    def holds(self, key: str) -> Answer:
        return {"held": key in self._kept}

    def preview(self, key: str) -> bytes:
        return self._found(key).preview

    def extract(
        self,
        key: str,
        name: str,
        corners: Corners | None = None,
        size: str = "",
        lines_only: bool = False,
        force: bool = False,
        hidden: tuple[Box, ...] = (),
    ) -> Answer:
        content, info = self._found(key).content, Info(id=PurePath(name).stem)
        try:
            found = stijl.extract(content, corners=corners, info=info, lines_only=lines_only, force=force, hide=hidden)
        except OutOfScopeError as error:
            return {"refusal": error.message}
        work, seen = found.composition, found.composition.canvas
        text = write((sized(work, size, seen, force) if size else work).batch)
        return {"text": without_pointers(text), "corners": found.corners, "lozenge": work.lozenge, "seen": seen}

    def report(self, key: str, name: str, corners: Corners, hidden: tuple[Box, ...], text: str, index: int) -> bytes:
        """On a photograph, with its reading as it has been corrected."""
        photograph, work = self._found(key), work_of(text, index)
        reading = Extraction(work, corners, photograph.size, tuple(open_doubts(work)), hidden)
        return stijl.report(stijl.Photographed(photograph.content, reading, name)).html().encode()

    def _found(self, key: str) -> Photograph:
        if key not in self._kept:
            raise StijlError("the studio no longer has this photograph", "drop it on the page again")
        return self._kept[key]
