"""Reading the versioned JSON in which styles and models are saved."""

import json
from pathlib import Path
from typing import Any

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.inputs import open_input


def read_stored(path: Path, kind: str, version: int, remake: str) -> dict[str, Any]:
    """A file of the format `stijl-KIND`, no newer than `version`. `remake` is the hint for any other."""
    place = Place(str(path))
    try:
        with open_input(path) as file:
            stored = json.load(file)
    except OSError as error:
        raise StijlError(f"cannot read the {kind}: {error.strerror}", place=place) from None
    except (ValueError, RecursionError):
        raise StijlError(f"this is not a {kind}: it is not whole JSON", remake, place) from None
    if not isinstance(stored, dict) or stored.get("format") != f"stijl-{kind}":
        raise StijlError(f"this JSON is not a {kind}", remake, place)
    if isinstance(found := stored.get("version"), int) and found > version:
        raise StijlError(f"this {kind} has format version {found}, which is newer", "upgrade Stijl", place)
    return stored
