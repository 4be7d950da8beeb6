"""The checker's rows, put into words."""

from dataclasses import dataclass

from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import IllegalError, Place
from stijl.grammar.geometry import Row
from stijl.grammar.info import GridPoint
from stijl.grammar.legality import NOTHING, Fault, find_faults
from stijl.grammar.words import COLORS, DIRECTIONS, MAX_GAP

WORDING = {
    Fault.LOOSE_END: (
        "hanging-line",
        "{part} ends at {place} on no edge, line or seam",
        "extend or trim it to a crossing line or to the edge; to stop just short of the edge, give it a gap",
    ),
    Fault.INNER_GAP: (
        "hanging-line",
        "{part} has a gap at {place}, away from the canvas edge",
        "remove the gap: only an end on the canvas edge can have one",
    ),
    Fault.WIDE_GAP: (
        "hanging-line",
        "{part} stops at {place}, too far from the edge for a gap",
        f"a gap is at most {MAX_GAP:.0%} of the side: shorten it, or end the line on a crossing line",
    ),
    Fault.GAP_BEFORE_CROSSING: (
        "hanging-line",
        "{part} stops at {place}, before it has passed the last crossing line",
        "shorten the gap, or end the line on a crossing line",
    ),
    Fault.NO_VERTICAL: ("no-vertical", "there is no vertical line", "add one, such as 'vertical at 30%'"),
    Fault.ELBOW: (
        "not-rectangular",
        "{part} makes an elbow at {place}, so a cell is no rectangle",
        "carry a line on through this corner, to the next line or the edge",
    ),
    Fault.TWO_COLORS: (
        "color-conflict",
        "{part} and {other} both cover the cell at {place}",
        "shrink or remove one of the two",
    ),
    Fault.LINE_OUTSIDE: (
        "outside-canvas",
        "{part} lies partly or wholly off the canvas",
        "move it in, shorten it or make it thinner; a line on the edge itself is drawn inside",
    ),
    Fault.LINE_WITHOUT_SIZE: (
        "outside-canvas",
        "{part} has no length or no width",
        "give it two different ends and a positive width",
    ),
    Fault.PAINT_OUTSIDE: ("outside-canvas", "{part} reaches off the canvas", "keep its sides within the edges"),
    Fault.PAINT_WITHOUT_SIZE: ("outside-canvas", "{part} has no size", "give it four different sides"),
    Fault.POINT_OUTSIDE: ("outside-canvas", "a grid point lies off the canvas, by {place}", "move or remove it"),
    Fault.OVERLAP: (
        "overlapping-lines",
        "{part} and {other} leave no room between them at {place}",
        "move them apart, make them thinner or remove one",
    ),
}


@dataclass(frozen=True)
class Violation:
    work: int  # its row in the batch
    id: str
    code: str
    message: str
    hint: str
    x: float
    y: float
    source: Place | None

    def __str__(self) -> str:
        heading = ": ".join(str(part) for part in (self.source, self.id, self.code, self.message) if part)
        return "\n".join([heading, *(self.source.excerpt() if self.source else []), f"  hint: {self.hint}"])


def violations(batch: Batch) -> list[Violation]:
    found: list[Violation] = []
    for row in find_faults(batch):
        if not found or found[-1].work != row["work"]:
            wording = _Wording(batch[row["work"]])
        found.append(wording.violation(row))
    return found


def require_legal(batch: Batch) -> None:
    if found := violations(batch):
        first, illegal = found[0], len({violation.work for violation in found})
        others = f" (and {illegal - 1} more works are)" if illegal > 1 else ""
        name = first.id or f"work {first.work + 1}"
        raise IllegalError(
            f"{name} is illegal{others}: {first.code}: {first.message}",
            "'stijl check' lists every violation, and 'stijl check --fix' mends them",
            first.source,
        )


class _Wording:
    def __init__(self, work: Composition) -> None:
        self.info, self.pieces, self.paints = work.info, work.pieces, work.paints
        self.rectangles = [*self.paints, *work.insets]
        self.names = {point: name for name, point in reversed(list(self.info.names.items()))}

    def violation(self, row: Row) -> Violation:
        work, fault, x, y, piece, paint, other = row.tolist()
        code, message, hint = WORDING[Fault(fault)]
        name, part = (self.line, piece) if piece != NOTHING else (self.rectangle, paint)
        parts = {key: name(number) for key, number in (("part", part), ("other", other)) if number != NOTHING}
        message = message.format(place=f"({x:g}, {y:g})", **parts)
        return Violation(work, self.info.id, code, message, hint, x, y, self.source(piece, paint))

    def line(self, number: int) -> str:
        axis, at = self.pieces[number][:2]
        name = self.names.get(GridPoint(axis, at))
        return f"{DIRECTIONS[axis]} {name}" if name else f"the {DIRECTIONS[axis]} line at {at:g}"

    def rectangle(self, number: int) -> str:
        return f"the {COLORS[self.rectangles[number].color]} {'rectangle' if number < len(self.paints) else 'inset'}"

    def source(self, piece: int, paint: int) -> Place | None:
        if (source := self.info.source) is None:
            return None
        places, number = (source.pieces, piece) if piece != NOTHING else (source.paints, paint)
        return places[number] if 0 <= number < len(places) else source.work
