"""A row of the Parquet table, as a table library saves it in JSON, turned into a work's own record."""

from typing import Any

import orjson

from stijl.grammar.errors import StijlError
from stijl.grammar.fields import SIDE_COLUMNS

Record = dict[str, Any]


def is_row(record: Record) -> bool:
    info = record.get("info")
    return "stijl" not in record and (type(record.get("gaps")) is list or (type(info) is str and info[:1] == "{"))


def record_of(row: Record) -> Record:
    try:
        info = orjson.loads(row.pop("info", None) or "{}")
        names, index = row.pop("names", None) or [], row.pop("index", None)
        for column in SIDE_COLUMNS:
            for entry in row.pop(column, None) or []:
                dict(enumerate(row["lines"]))[entry.pop("line")].update(entry)
        named = info.get("names", {}) | {point["name"]: {point["axis"]: point["at"]} for point in names}
        numbered = {} if index is None else {"index": int(index)}
        return {**info, **{key: value for key, value in row.items() if value is not None}, **numbered, "names": named}
    except (ValueError, TypeError, LookupError, AttributeError):
        hint = "keep the columns 'lines', 'gaps', 'names', 'index' and 'info' as they are in the Parquet file"
        raise StijlError("this is a row of a table of works, but its columns do not fit together", hint) from None
