"""Reading back the works whose source an SVG carries."""

from collections.abc import Iterator
from typing import BinaryIO
from xml.parsers import expat

from stijl.grammar.batch import Batch
from stijl.grammar.errors import LimitError, Place, StijlError

NAMESPACE = "urn:stijl:source:1"
MAX_BYTES = 64 * 2**20


def read(file: BinaryIO, name: str) -> Iterator[Batch]:
    from stijl.grammar.language.reading import parse

    works = parse(carried_source(file, name), name)
    if not isinstance(works, Batch):
        raise StijlError("this SVG carries a sketch, where compositions should be", place=Place(name))
    yield works


def carried_source(file: BinaryIO, name: str) -> str:
    """The source, after as many blank lines as put each statement on its own line of the file."""
    if len(content := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise LimitError(f"this SVG is too large; the limit is {MAX_BYTES // 2**20} MB", place=Place(name))
    parser, parts = expat.ParserCreate(namespace_separator=" "), list[str]()

    def start(element: str, attributes: dict[str, str]) -> None:
        if element == f"{NAMESPACE} source":
            parts.append("\n" * (1 if parts else parser.CurrentLineNumber - 1))
            parser.CharacterDataHandler = parts.append

    def end(element: str) -> None:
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
    return "".join(parts)
