"""Edits, put into words."""

from stijl.engine.repair.edits import Edit, Part
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.info import GridPoint
from stijl.grammar.words import COLORS, DIRECTIONS, EDGES, X, Y


class Wording:
    def __init__(self, work: Composition) -> None:
        self._names = {point: name for name, point in reversed(list(work.info.names.items()))}
        for axis in (X, Y):
            self._names |= {GridPoint(axis, 0.0): EDGES[axis][0], GridPoint(axis, work.canvas[axis]): EDGES[axis][1]}

    def of(self, edit: Edit) -> str:
        action, old, new = edit.action, _whole(edit.old or edit.new), _whole(edit.new or edit.old)
        if action in ("add", "remove"):
            return f"{action} {self._part(old)}".replace("add the", "add a")
        if isinstance(new, Paint):
            change = f"make it {COLORS[new.color]}" if action == "recolor" else f"now {self._extent(new)}"
            return f"{action.replace('recolor', 'recolour')} {self._part(old)}: {change}"
        if action == "move":
            return f"move {self._part(old)}: now at {self._point(new.axis, new.at)}"
        if action in ("narrow", "widen"):
            return f"{action} {self._part(old)}: now {new.width:g} wide"
        return f"{'give a gap to' if action == 'gap' else action} {self._part(old)}: now {self._extent(new)}"

    def _part(self, part: Part) -> str:
        if isinstance(part, Paint):
            return f"the {COLORS[part.color]} rectangle {self._extent(part)}"
        return f"the {DIRECTIONS[part.axis]} line at {self._point(part.axis, part.at)} {self._extent(part)}"

    def _extent(self, part: Part) -> str:
        if isinstance(part, Paint):
            left, top, right, bottom = map(self._point, (X, Y, X, Y), part[1:5])
            return f"from {left} to {right}, {top} to {bottom}"
        start, end = (
            self._point(1 - part.axis, at) + (f" gap {gap:g}" if gap else "")
            for at, gap in ((part.start, part.start_gap), (part.end, part.end_gap))
        )
        return f"from {start} to {end}"

    def _point(self, axis: int, at: float) -> str:
        return self._names.get(GridPoint(axis, at), f"{at:g}")


def _whole(parts: tuple[Part, ...]) -> Part:
    """The pieces of a line, as one."""
    first, last = parts[0], parts[-1]
    if isinstance(first, Piece) and isinstance(last, Piece):
        return first._replace(end=last.end, end_gap=last.end_gap)
    return first
