"""The one file that the studio was given."""

import codecs
import hashlib
import os
import threading
from pathlib import Path
from typing import Any

from stijl.files.atomic import write_whole
from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.language.reading import decode
from stijl.studio.examples import flow_for
from stijl.studio.limits import MAX_TEXT_BYTES

BOM = codecs.BOM_UTF8.decode()


class GivenFile:
    """It need not exist yet. The page gets plain line feeds, and a `stamp` that names what was on disk."""

    def __init__(self, path: Path) -> None:
        self.name, self._place, self._saving = path.name, Place(str(path)), threading.Lock()
        self.path = Path(os.path.realpath(path))  # drafts are kept by path, so a file has only one
        if path.suffix.lower() != ".stijl":
            hint = f"make one with 'stijl convert {path.name} -o NAME.stijl', or drop a photograph on the page"
            raise StijlError("the studio edits .stijl files", hint, self._place)
        self.read()  # so that a bad file stops the command, and not the page

    def read(self) -> dict[str, Any]:
        stored = self._stored()
        text = stored.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")
        return {
            "name": self.name,
            "path": str(self.path),
            "text": text,
            "stamp": _stamp(stored),
            "flow": flow_for(text),
        }

    def save(self, text: str, stamp: str | None) -> dict[str, Any]:
        """Write, if the file holds the text stamped or, with no stamp, nothing. The answer stamps what it holds now."""
        with self._saving:
            stored = self._stored()
            if (stamp or _stamp("")) != _stamp(stored):
                return {"saved": False, "stamp": _stamp(stored), "empty": not stored}
            text = BOM * stored.startswith(BOM) + text.replace("\n", "\r\n" if "\r\n" in stored else "\n")
            self._require_fits(text.encode())
            write_whole(self.path, text)
            return {"saved": True, "stamp": _stamp(text)}

    def _stored(self) -> str:
        try:
            with self.path.open("rb") as file:
                content = file.read(MAX_TEXT_BYTES + 1)
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise StijlError(f"cannot read this: {error.strerror}", place=self._place) from None
        self._require_fits(content)
        return decode(content, str(self.path))

    def _require_fits(self, content: bytes) -> None:
        if len(content) > MAX_TEXT_BYTES:
            hint = "take some works out of it with 'stijl convert --select ID'"
            raise LimitError(
                f"this is too large for the studio, which takes {MAX_TEXT_BYTES:,} bytes", hint, self._place
            )


def _stamp(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
