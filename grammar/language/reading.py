"""The ways in: a text, a stream of any size, a rule or a measure."""

import io
from collections.abc import Iterable, Iterator, Mapping
from typing import IO

import numpy as np

from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.fields import KINDS
from stijl.grammar.formats.assembly import OF_A_STREAM, assemble, placed_of
from stijl.grammar.geometry import Geometry
from stijl.grammar.info import Info
from stijl.grammar.language.arithmetic import Sum
from stijl.grammar.language.blocks import Block, not_text, read_blocks, split_lines
from stijl.grammar.language.compositions import Parts, read_composition
from stijl.grammar.language.ids import Ids, id_from_title
from stijl.grammar.language.limits import MAX_LINE_LENGTH
from stijl.grammar.language.mistakes import Mistakes, shown
from stijl.grammar.language.overrides import overridden, overridden_text
from stijl.grammar.measures import OWN
from stijl.grammar.rules import Expression, Own, Rule
from stijl.grammar.sketch import Length, Sketch

CHUNK = 1 << 13  # characters
BATCH_LINES = 20_000  # a stream gives a batch for about so many lines of text


def parse(text: str, file: str = "<text>") -> Batch | Sketch:
    """The compositions in a text, or its sketch. `file` is its name in errors and places."""
    text = overridden_text(text)
    found = list(_read(split_lines(text), file, text))
    sketches = [item for item in found if isinstance(item, Sketch)]
    return sketches[0] if sketches else Batch.join(item for item in found if isinstance(item, Batch))


def read(file: IO[bytes], name: str) -> Iterator[Batch]:
    """The compositions in a file of any size, in batches."""
    for item in _read(overridden(_lines_of(file, name)), name, ""):
        if isinstance(item, Sketch):
            hint = "'stijl generate' and 'stijl solve' make compositions from it, and 'stijl check --rules' applies it"
            raise StijlError("this is a sketch, where compositions are needed", hint, item.places["sketch"])
        yield item


def decode(content: bytes, name: str) -> str:
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError as error:
        raise not_text(Place(name, content.count(b"\n", 0, error.start) + 1)) from None


def parse_rule(
    text: str,
    names: Mapping[str, int] | None = None,
    unit: str = "",
    file: str = "--require",
    constants: Mapping[str, Length] | None = None,
) -> Rule:
    """A condition that works must meet. `names` gives the axis of each named grid point, and `unit` is the canvas's."""
    from stijl.grammar.language.expressions import Scope, read_condition

    place = _one_line(text, file)
    scope = Scope(names or {}, unit, {name: Sum.of(length) for name, length in (constants or {}).items()})
    return Rule(read_condition(place, slice(0, None), scope), place.text, place)


def parse_measure(
    text: str,
    names: Mapping[str, int] | None = None,
    unit: str = "",
    file: str = "--measure",
    own: Mapping[str, Own] = OWN,
) -> Expression:
    """Anything that has a value for each work: a number, a condition, or its system."""
    from stijl.grammar.language.expressions import Scope, read_measure

    return read_measure(_one_line(text, file), Scope(names or {}, unit, own=own))


def _one_line(text: str, file: str) -> Place:
    return Place(file, text=" ".join(split_lines(text)).strip())


def _lines_of(file: IO[bytes], name: str) -> Iterator[str]:
    text = io.TextIOWrapper(file, encoding="utf-8-sig")
    try:
        while lines := text.read(CHUNK) + text.readline(MAX_LINE_LENGTH + 1):
            yield from lines.removesuffix("\n").split("\n")
    except UnicodeDecodeError:
        raise not_text(Place(name)) from None
    finally:
        if not file.closed:
            text.detach()  # the file is the caller's to close


def _read(lines: Iterable[str], file: str, text: str) -> Iterator[Batch | Sketch]:
    mistakes, ids = Mistakes(), Ids()
    first: Block | None = None
    sketch, waiting, flushed_at = None, list[Parts](), 0
    for block in read_blocks(lines, file, mistakes):
        with mistakes:
            if first and "sketch" in (first.kind, block.kind):
                hint = f"a file holds any number of compositions or one sketch: move this {block.kind} to another"
                raise StijlError(f"this file already has a {first.kind}, on line {first.place.line}", hint, block.place)
            first = first or block
            if block.kind == "sketch":
                from stijl.grammar.language.sketches import read_sketch

                sketch = read_sketch(block, text, mistakes)
            else:
                waiting.append(_claimed(read_composition(block, mistakes), ids))
                flushed_at -= sum(len(getattr(waiting[-1], kind.name)) for kind in KINDS) if block.loops else 0
        if waiting and block.last_line - flushed_at >= BATCH_LINES:
            mistakes.raise_any()
            yield _batch_of(waiting, ids, OF_A_STREAM)
            waiting, flushed_at = [], block.last_line
    mistakes.raise_any()
    if sketch or waiting:
        yield sketch or _batch_of(waiting, ids)


def _claimed(parts: Parts, ids: Ids) -> Parts:
    if not ids.claim(id := parts.fields.get("id", "")):
        raise StijlError(f"an earlier composition has the id {shown(id)}", "change it, or remove it", parts.id_place)
    return parts


def _batch_of(works: list[Parts], ids: Ids, effort: float = 0) -> Batch:
    for work in works:
        if "id" not in work.fields:
            work.fields["id"] = ids.claim_like(id_from_title(work.fields["title"]))
    return Batch.of(_geometry(works, effort), [Info(**work.fields) for work in works])


def _geometry(works: list[Parts], effort: float) -> Geometry:
    canvases, points, *parts, lozenges, _, _ = zip(*works, strict=True)
    xs, ys = zip(*points, strict=True)
    try:
        return assemble(placed_of(np.array(canvases), xs, ys, *parts, lozenge=np.array(lozenges)), effort)
    except LimitError as error:
        for work in works if len(works) > 1 else ():
            _geometry([work], effort)  # the one at fault names its place
        raise LimitError(error.message, error.hint, works[0].fields["source"].work) from None
