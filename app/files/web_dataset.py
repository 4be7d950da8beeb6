"""WebDataset: a tar archive in which the members that belong to one work share a name up to its first dot."""

import hashlib
import io
import itertools
import json
import math
import re
import tarfile
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import orjson

from stijl.files.tables import Columns, json_rows
from stijl.grammar.batch import Batch
from stijl.grammar.captions import captions
from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.grammar.formats import json_lines
from stijl.grammar.formats.info_json import PLAIN
from stijl.render.drawing import Drawing
from stijl.render.raster import Pixels

END = bytes(2 * tarfile.BLOCKSIZE)
MAX_JSON = 2**24  # bytes of one work
BLOCK = 4096  # works that are read at a time
SAMPLED = 5  # the first works of an archive, from which Hugging Face's loader takes the types of all
GAP_DEFAULTS = {"start_gap": 0.0, "end_gap": 0.0, "start_fill": "both", "end_fill": "both"}
TONE_DEFAULTS = {"color": "black", "shade": ""}
BARE_CANVAS = re.compile(rb'\{"shade":"","color":"white",[^{}]*\}(?=\])')  # a colour that is there only for its type


class Members(NamedTuple):
    """Those of a block of works. Its first work comes in two forms."""

    opening: bytes  # for the start of an archive
    first: bytes
    rest: bytes


def encode(batch: Batch, drawing: Drawing, extras: Columns) -> Members:
    """Members for each work: `.png`, `.json`, its caption as `.txt`, and any masks and `.measures.json`."""
    contents = {**_pictures(batch, drawing), "json": json_lines.encode(batch, typed=True).splitlines()}
    contents["txt"] = [caption.encode() for caption in captions(batch)]
    if extras:
        contents["measures.json"] = [row.encode() for row in json_rows(extras)]
    keys = [*map(_key, batch.ids)]

    def members(i: int) -> bytes:
        return b"".join([_member(f"{keys[i]}.{kind}", each[i]) for kind, each in contents.items()])

    first, rest = members(0), b"".join(map(members, range(1, len(keys))))
    contents["json"][0] = _work_with_types(contents["json"][:SAMPLED])
    if extras:
        contents["measures.json"][0] = _measures_with_types(contents["measures.json"][:SAMPLED], extras)
    return Members(members(0), first, rest)


def _work_with_types(texts: list[bytes]) -> bytes:
    """The first work, with its defaults spelt out. Loaders such as Hugging Face's keep only the keys seen early."""
    work, *others = map(json.loads, texts)
    work |= {key: "" for key, kind in PLAIN.items() if kind is str and key not in work}
    for line in work["lines"][:1]:
        defaults = GAP_DEFAULTS | (TONE_DEFAULTS if any(each["stijl"] > 1 for each in (work, *others)) else {})
        line |= {key: default for key, default in defaults.items() if key not in line}
    for inset in work.get("insets", ())[:1]:
        inset.setdefault("shade", "")
    if not any(each["colors"] for each in (work, *others)):
        sides = {"left": 0.0, "top": 0.0, "right": work["width"], "bottom": work["height"]}
        work["colors"] = [{"shade": "", "color": "white", **sides}]
    for color in work["colors"][:1]:
        color.setdefault("shade", "")
    return orjson.dumps(work)


def _measures_with_types(texts: list[bytes], extras: Columns) -> bytes:
    """A measure that is null in every early work would get no type, so there it is NaN."""
    rows = [*map(json.loads, texts)]
    unknown = {name: math.nan for name in extras if all(row[name] is None for row in rows)}
    return json.dumps(rows[0] | unknown, ensure_ascii=False).encode()


def _pictures(batch: Batch, drawing: Drawing) -> dict[str, list[bytes]]:
    from stijl.render.arrays import to_arrays
    from stijl.render.pictures import draw_each

    if not (drawing.masks or drawing.stretch):
        return {"png": list(draw_each(batch, "png", drawing))}
    arrays = zip(("png", "colors.png", "orders.png"), to_arrays(batch, drawing), strict=True)
    return {kind: [*map(_png, array)] for kind, array in arrays if array is not None}


def _png(pixels: Pixels) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png", compress_level=1)
    return file.getvalue()


def _key(id: str) -> str:
    """The id itself where that is safe to unpack anywhere. Else a digest keeps it apart from those like it."""
    safe = re.sub(r"^[_-]|[^a-z0-9_-]", "x", id.lower()[:60])
    return id if safe == id else f"{safe}+{hashlib.sha256(id.encode()).hexdigest()[:12]}"


def _member(name: str, content: bytes) -> bytes:
    header = tarfile.TarInfo(name)
    header.size = len(content)
    return header.tobuf(tarfile.USTAR_FORMAT) + content + bytes(-len(content) % tarfile.BLOCKSIZE)


def read(file: BinaryIO, name: str) -> Iterator[Batch]:
    """The works, from their JSON. In errors, a line is the number of a work."""
    lines, first = _json_members(file, name), 0
    while block := list(itertools.islice(lines, BLOCK)):
        yield from json_lines.read(io.BytesIO(b"".join(block)), f"{name} (from work {first:,})" if first else name)
        first += len(block)


def _json_members(file: BinaryIO, name: str) -> Iterator[bytes]:
    try:
        with tarfile.open(fileobj=file, mode="r:" if file.seekable() else "r|") as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # it would keep every header
                is_work = member.name.rpartition("/")[2].partition(".")[2].lower() == "json"
                if is_work and member.isfile() and (content := archive.extractfile(member)):
                    if member.size > MAX_JSON:
                        raise LimitError(f"{member.name} is over the limit of {MAX_JSON:,} bytes", place=Place(name))
                    yield BARE_CANVAS.sub(b"", b" ".join(content.read().splitlines())) + b"\n"
            # tarfile takes a file that stops between two members, or a damaged header, for a proper end.
            if archive.fileobj.read(tarfile.BLOCKSIZE) != END[: tarfile.BLOCKSIZE]:
                raise tarfile.ReadError("it has no end mark")
    except tarfile.TarError as error:
        raise StijlError(f"this is not a whole tar archive: {error}", place=Place(name)) from None
