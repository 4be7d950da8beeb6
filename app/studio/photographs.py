"""Photographs that were dropped on the page. They stay in memory, and only the last few."""

import io
import secrets
from pathlib import PurePath
from typing import NamedTuple

from PIL import Image

import stijl
from stijl.api.extracting import open_picture
from stijl.engine.extraction.doubts import Doubt
from stijl.engine.extraction.evidence import Corners
from stijl.grammar.errors import OutOfScopeError, StijlError
from stijl.grammar.info import Info
from stijl.grammar.language.writing import write
from stijl.studio.views import Answer

KEPT = 3


class Photograph(NamedTuple):
    content: bytes
    preview: bytes  # a JPEG, upright as extraction sees it: browsers show no TIFF


class Photographs:
    def __init__(self) -> None:
        self._kept: dict[str, Photograph] = {}

    def add(self, content: bytes) -> Answer:
        pixels, size = open_picture(content, "")
        Image.fromarray(pixels).save(preview := io.BytesIO(), "JPEG", quality=90)
        key = secrets.token_hex(16)
        self._kept = dict([*self._kept.items(), (key, Photograph(content, preview.getvalue()))][-KEPT:])
        return {"key": key, "size": size}

    def preview(self, key: str) -> bytes:
        return self._found(key).preview

    def extract(
        self,
        key: str,
        name: str,
        corners: Corners | None = None,
        canvas: str | None = None,
        lines_only: bool = False,
        force: bool = False,
    ) -> Answer:
        content, info = self._found(key).content, Info(id=PurePath(name).stem)
        try:
            found = stijl.extract(
                content, corners=corners, canvas=canvas, info=info, lines_only=lines_only, force=force
            )
        except OutOfScopeError as error:
            return {"refusal": error.message}
        doubts = list(map(_marked, found.doubts))
        return {"text": write(found.composition.batch), "corners": found.corners, "doubts": doubts}

    def _found(self, key: str) -> Photograph:
        if key not in self._kept:
            raise StijlError("the studio no longer has this photograph", "drop it on the page again")
        return self._kept[key]


def _marked(doubt: Doubt) -> Answer:
    about = "line" if doubt.paint is None else "color"
    return {"message": doubt.message, "confidence": doubt.confidence, "box": doubt.box, "about": about}
