"""Reading back the works whose source an SVG carries, unless its shapes no longer show them."""

import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple
from xml.parsers import expat

from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError, Place, StijlError
from stijl.render.palettes import PAINTERLY

NAMESPACE = "urn:stijl:source:1"
SVG = "http://www.w3.org/2000/svg"
MAX_BYTES = 64 * 2**20
SHAPES = {f"{SVG} {name}" for name in ("path", "rect", "circle", "ellipse", "line", "polygon", "polyline", "image")}
FILL_IN_STYLE = re.compile(r"(?:^|;)\s*fill\s*:\s*([^;\s]+)")
AS_WRITTEN = re.compile(
    rf'<svg xmlns="{SVG}" [^\n]*\n(?:<title>[^<]*</title>\n)?(?:<desc>[^<]*</desc>\n)?'
    rf'<metadata><source xmlns="{NAMESPACE}"'
    r'(?: shapes="(\w+)")?>\n[^<]*</source></metadata>\n(.*)</svg>\n',
    re.DOTALL,
)


class Carried(NamedTuple):
    source: str  # after as many blank lines as put each statement on its own line of the file
    checksum: str  # of the shapes as they were drawn; the first release wrote none
    shapes: list[tuple[str, str]]  # the fill and the outline of each, as they are now

    @property
    def present_checksum(self) -> str:
        return checksum_of("".join(f'<path fill="{fill}" d="{outline}"/>\n' for fill, outline in self.shapes))


def checksum_of(paths: str) -> str:
    """Of shapes in the very form that a single work is written in, so that its writer need not parse them."""
    return f"{zlib.crc32(paths.encode()):08x}"


def read(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.language.reading import parse

    if len(content := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise LimitError(f"this SVG is too large; the limit is {MAX_BYTES // 2**20} MB", place=Place(name))
    carried = carried_by(content, name)
    works = parse(carried.source, name)
    if not isinstance(works, Batch):
        raise StijlError("this SVG carries a sketch, where compositions should be", place=Place(name))
    if carried.checksum != carried.present_checksum if carried.checksum else _is_recolored(works, carried):
        message = (
            "this SVG was recoloured or reshaped after Stijl drew it, so it no longer shows the work that it carries"
        )
        hint = "export it as PNG and use 'stijl extract', or copy the text in its <source> to a .stijl file"
        raise StijlError(message, hint, Place(name))
    yield works


def _is_recolored(works: Batch, carried: Carried) -> bool:
    """With no checksum, a palette cannot be told from an edit, unless it parts equal shades or joins two colours."""
    from stijl.render.drawing import Drawing
    from stijl.render.svg import files

    if len(works) != 1:
        return False
    drawn = carried_by(next(files(works, Drawing())), "").shapes
    if [outline for _, outline in drawn] != [outline for _, outline in carried.shapes]:
        return False  # it has a bleed, or is cut or annotated
    pairs = {(before, now) for (before, _), (now, _) in zip(drawn, carried.shapes, strict=True)}
    kept, changed = {now for before, now in pairs if before == now}, {pair for pair in pairs if pair[0] != pair[1]}
    usual = {f"#{shade:06x}" for shade in PAINTERLY[:-2]}  # but for the blacks, which a palette may well make one
    return any(before in kept or (before in usual and now in usual) for before, now in changed)


def is_as_written(file: BinaryIO) -> bool:
    if not (parts := AS_WRITTEN.fullmatch((content := file.read()).decode())):
        return False
    return parts[1] in (None, checksum_of(parts[2])) or parts[1] == carried_by(content, "").present_checksum


def carried_by(content: bytes, name: str) -> Carried:
    parser, parts, checksums = expat.ParserCreate(namespace_separator=" "), list[str](), list[str]()
    fills, shapes = [""], list[tuple[str, str]]()  # the fills are those of the open elements, which are inherited

    def start(element: str, attributes: dict[str, str]) -> None:
        styled = FILL_IN_STYLE.findall(attributes["style"]) if "style" in attributes else None
        fills.append(styled[-1] if styled else attributes.get("fill", fills[-1]))
        if element in SHAPES:
            shapes.append((fills[-1].lower(), attributes.get("d", "") + attributes.get("transform", "")))
        elif element == f"{NAMESPACE} source":
            parts.append("\n" * (1 if parts else parser.CurrentLineNumber - 1))
            checksums.append(attributes.get("shapes", ""))
            parser.CharacterDataHandler = parts.append

    def end(element: str) -> None:
        fills.pop()
        parser.CharacterDataHandler = None

    def refuse_entity(*declaration: object) -> None:
        message = "this SVG declares an XML entity, which Stijl does not read"
        raise StijlError(message, "save it as plain SVG", Place(name, parser.CurrentLineNumber))

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, refuse_entity
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two are for unknown encodings
        place = Place(name, parser.CurrentLineNumber)
        raise StijlError(f"this is no whole SVG file: {error}", "is it cut short, or of another kind?", place) from None
    if not parts:
        hint = "only an SVG that Stijl drew does; save any other as PNG, and use 'stijl extract'"
        raise StijlError("this SVG carries no composition", hint, Place(name))
    return Carried("".join(parts), checksums[0], shapes)
