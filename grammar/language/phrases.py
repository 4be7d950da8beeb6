"""Single statements, put into words for an edit or a variation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from stijl.grammar.batch import Paint, Piece
from stijl.grammar.formats.shades import shade_text
from stijl.grammar.info import GridPoint
from stijl.grammar.language.literals import ends_overs, number_text
from stijl.grammar.language.names import fill_word
from stijl.grammar.words import COLORS, DIRECTIONS, EDGES, FILL_BOTH, NO_SHADE, X, Y

Spellings = dict[tuple[int, float], str]  # by axis and number


@dataclass
class Phrases:
    """`positions` and `lengths` have the texts to prefer, such as `25%`. An empty text for a width leaves it out."""

    canvas: tuple[float, float]
    names: Mapping[str, GridPoint]
    positions: Spellings = field(default_factory=dict)
    lengths: Spellings = field(default_factory=dict)

    def position(self, axis: int, at: float) -> str:
        if text := self.positions.get((axis, at)):
            return text
        if at in (0, self.canvas[axis]):
            return EDGES[axis][at != 0]
        return next((name for name, point in self.names.items() if point == (axis, at)), number_text(at))

    def length(self, axis: int, length: float) -> str:
        return self.lengths.get((axis, length)) or number_text(length)

    def line(self, axis: int, name: str, at: str, pieces: Sequence[Piece], overs: Iterable[float] = ()) -> str:
        """A grid point with these pieces on it, or with none."""
        stretches, width = [], None
        tone = "black" if {*map(_tone, pieces)} == {"black"} else ""
        if len({piece.width for piece in pieces}) == 1 and self.lengths.get((axis, pieces[0].width)) == "":
            width = pieces[0].width
        for piece in sorted(pieces):
            spans = len(pieces) == 1 and piece == Piece(
                axis, piece.at, 0, self.canvas[1 - axis], piece.width, color=piece.color, shade=piece.shade
            )
            words = [f"width {self.length(axis, piece.width)}"] if piece.width != width else []
            words += [_tone(piece)] if _tone(piece) != tone else []
            stretches.append(" ".join(words if spans else [*words, self._extent(piece)]))
            width, tone = piece.width, _tone(piece)
        crossed = [number_text(y) if ends_overs(text := self.position(Y, y)) else text for y in sorted(overs)]
        words = [DIRECTIONS[axis] if pieces else "xy"[axis], name, "at", at, ", ".join(stretches)]
        words += ["over", ", ".join(crossed)] if pieces and crossed else []
        return " ".join(filter(None, words))

    def _extent(self, piece: Piece) -> str:
        along, ends = 1 - piece.axis, []
        for at, gap, fill in (
            (piece.start, piece.start_gap, piece.start_fill),
            (piece.end, piece.end_gap, piece.end_fill),
        ):
            rest = f" gap {self.length(along, gap)}{fill_word(piece.axis, fill)}" if gap or fill != FILL_BOTH else ""
            ends.append(self.position(along, at) + rest)
        return f"from {ends[0]} to {ends[1]}{' backwards' * (piece.start > piece.end)}"

    def color(self, paint: Paint) -> str:
        return f"{_tone(paint)} {self.sides(paint)}"

    def inset(self, inset: Paint) -> str:
        return f"{_tone(inset)} inset {self.sides(inset)}"

    def sides(self, paint: Paint) -> str:
        across = f"{self.position(X, paint.left)} to {self.position(X, paint.right)}"
        down = f"{self.position(Y, paint.top)} to {self.position(Y, paint.bottom)}"
        return f"from {across}, {down}{' backwards' * (paint.left > paint.right or paint.top > paint.bottom)}"


def _tone(part: Piece | Paint) -> str:
    return COLORS[part.color] + ("" if part.shade == NO_SHADE else f" {shade_text(part.shade)}")
