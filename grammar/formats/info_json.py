"""An `Info` as a JSON object, which leaves out whatever is not known."""

import json
from collections.abc import Mapping
from typing import Any

from stijl.grammar.errors import Place, StijlError
from stijl.grammar.formats.shades import palette_of, palette_texts
from stijl.grammar.info import GridPoint, Info
from stijl.grammar.words import MILLIMETRES

AXES = ("x", "y")
PLAIN = {"id": str, "title": str, "year": int, "finished": int, "state": str, "unit": str, "parent": str, "change": str}
KEYS = (*PLAIN, "palette", "meta", "names")
KINDS = {str: "a text", int: "a whole number", dict: "an object"}
MAX_YEAR = 9999


def info_record(info: Info) -> dict[str, Any]:
    record = {key: getattr(info, key) for key in PLAIN}
    record |= {"palette": palette_texts(info.palette), "meta": dict(info.meta), "names": names_record(info.names)}
    return {key: value for key, value in record.items() if value or value == 0}


def names_record(names: Mapping[str, GridPoint]) -> dict[str, Any]:
    return {name: {AXES[axis]: float(position)} for name, (axis, position) in names.items()}


def info_from(record: object, place: Place | None = None) -> Info:
    """Keys that are not known become `meta`."""
    try:
        if not isinstance(record, dict):
            raise StijlError("what is known of a work must be a JSON object")
        plain = {key: _of_kind(record[key], kind, key) for key, kind in PLAIN.items() if record.get(key) is not None}
        if plain.get("unit") and plain["unit"] not in MILLIMETRES:
            raise StijlError(f"'{plain['unit'][:40]}' is no unit", f"choose from {', '.join(MILLIMETRES)}")
        if max(abs(plain.get("year", 0)), abs(plain.get("finished", 0))) > MAX_YEAR:
            raise StijlError("a year has at most four digits")
        palette, meta = (_of_kind(record.get(key) or {}, dict, key) for key in ("palette", "meta"))
        meta = meta | {key: value for key, value in record.items() if key not in KEYS and value is not None}
        return Info(
            **plain,
            palette=palette_of({name: _of_kind(shade, str, name) for name, shade in palette.items()}),
            meta={key: value if isinstance(value, str) else json.dumps(value) for key, value in meta.items()},
            names=names_from(record.get("names")),
        )
    except RecursionError:
        raise StijlError("this is nested too deeply", place=place) from None
    except StijlError as error:
        raise StijlError(error.message, error.hint, place) from None


def names_from(record: object) -> dict[str, GridPoint]:
    return {name: _grid_point(name, point) for name, point in _of_kind(record or {}, dict, "names").items()}


def _grid_point(name: str, record: object) -> GridPoint:
    if isinstance(record, dict) and len(record) == 1:
        [(axis, position)] = record.items()
        if axis in AXES and type(position) in (int, float) and abs(position) < 1e300:
            return GridPoint(AXES.index(axis), float(position))
    raise StijlError(f"the name '{name[:40]}' has no position", 'write it as {"x": 35} or {"y": 101}')


def _of_kind(value: Any, kind: type, key: str) -> Any:
    if kind is int and type(value) is float and value.is_integer():  # as pandas writes a column with holes
        return int(value)
    if type(value) is not kind:
        raise StijlError(f"'{key[:40]}' must be {KINDS[kind]}")
    return value
