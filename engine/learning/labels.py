"""The class that each work belongs to, read from its metadata."""

from collections.abc import Callable, Sequence
from pathlib import PurePath

from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError, nearest_hint
from stijl.grammar.info import Info

# Those of Colagrossi and others (2003), by their last year. Theirs share 1921, which goes to the first.
PERIODS = {"1919-21": 1921, "1922-25": 1925, "1926-44": 1944}
FIRST_YEAR = 1919


def period_of(year: int | None) -> str | None:
    return next((name for name, last in PERIODS.items() if year and FIRST_YEAR <= year <= last), None)


def _path(info: Info) -> PurePath:
    return PurePath(info.source.work.file if info.source else "")


FIELDS: dict[str, Callable[[Info], object]] = {
    "period": lambda info: period_of(info.year),
    "year": lambda info: info.year,
    "finished": lambda info: info.date,
    "state": lambda info: info.state or "finished",
    "title": lambda info: info.title,
    "unit": lambda info: info.unit,
    "parent": lambda info: info.parent,
    "change": lambda info: info.change,
    "file": lambda info: _path(info).name,
    "folder": lambda info: _path(info).parent.name,
}


def _label(info: Info, field: str) -> str:
    """A work's own `meta` key comes before a field that Stijl derives."""
    own = (value for key, value in info.meta.items() if key.casefold() == field.casefold())
    derive = FIELDS.get(field.casefold(), lambda info: None)
    return str(info.meta.get(field) or next(own, None) or derive(info) or "").strip()


def labels_of(batch: Batch, field: str) -> list[str]:
    """Each work's value of a metadata field, which every work must have."""
    known = [_label(info, field) for info in batch.infos]
    labels = [known[row] for row in batch.info_rows.tolist()]
    if not any(labels):
        keys = dict.fromkeys([*FIELDS, *(key for info in batch.infos for key in info.meta)])
        present = [key for key in keys if any(_label(info, key) for info in batch.infos)]
        raise StijlError(f"no work has the label '{field}'", _how_to_label(field, nearest_hint(field, present)))
    if not all(labels):
        lacking = [name for name, label in zip(batch.ids, labels, strict=True) if not label]
        raise StijlError(
            f"the label '{field}' is missing from {len(lacking):,} of {len(batch):,} works: {_some(lacking)}",
            _how_to_label(field, "leave those works out, or label them"),
        )
    return _one_spelling(labels)


def _one_spelling(labels: Sequence[str]) -> list[str]:
    """Labels that differ only in letter case are one class."""
    spellings = {label.casefold(): label for label in reversed(labels)}
    return [spellings[label.casefold()] for label in labels]


def _how_to_label(field: str, otherwise: str) -> str:
    if field.casefold() == "period":
        return f"a period needs a year from {FIRST_YEAR} to {max(PERIODS.values())}"
    return f"{otherwise} (in a .stijl file, a label is 'meta KEY VALUE')"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
