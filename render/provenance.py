"""What a picture's file records about its works."""

from collections.abc import Iterator

from stijl.grammar.batch import NOT_GENERATED, Batch
from stijl.grammar.info import Info

Record = dict[str, str]


def _record(info: Info) -> Record:
    known = {"title": info.title, "id": info.id, "year": info.year, "parent": info.parent, "change": info.change}
    return {**info.meta, **{key: str(value) for key, value in known.items() if value}}


def records(batch: Batch) -> Iterator[Record]:
    """Each work's names and metadata, which for a generated work include all that is needed to make it again."""
    shared = [_record(info) for info in batch.infos]
    for row, number, name in zip(batch.info_rows.tolist(), batch.numbers.tolist(), batch.ids, strict=True):
        yield shared[row] if number == NOT_GENERATED else {**shared[row], "id": name, "index": str(number)}


def joint_record(batch: Batch) -> Record:
    """What all the works have in common, and their ids in order."""
    first, *others = records(batch)
    common = {key: value for key, value in first.items() if all(other.get(key) == value for other in others)}
    return {**common, "ids": " ".join(batch.ids)} if others else common
