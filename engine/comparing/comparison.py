"""`Comparison`: all that differs between two works, as data and in words."""

import math
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from stijl.engine.comparing.edits import Alignment, Edit, percent
from stijl.engine.comparing.layers import layer_edits
from stijl.engine.comparing.likeness import SAME, VIEWS, Outlines, Templates
from stijl.engine.comparing.matching import EXACT, differ_only_in_place
from stijl.engine.measures.table import measure_table
from stijl.engine.transforming.recipes import changed
from stijl.engine.transforming.shifts import are_carried
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.words import X, Y

FORMAT, VERSION = "stijl-comparison", 1
SIZES = ("width", "height", "line_width")  # measures that depend on the scale
NOTABLE = 0.1
CLEARLY = 0.5  # a mirrored or turned view is taken if it cuts the distance to this part


@dataclass(frozen=True, repr=False)
class Comparison:
    a: Composition  # as it was compared: mirrored or turned by `view`
    b: Composition
    view: str  # such as "mirror h"; empty if A is taken as it is
    distance: float
    tolerance: float  # a share of the side
    weight: float  # how much wider B's lines are on the whole, where that is put down to its source
    edits: list[Edit]
    measures: dict[str, tuple[Any, Any]]  # those that differ: in A, and in B

    @property
    def summary(self) -> str:
        counts = Counter(edit.kind for edit in self.edits)
        return ", ".join(f"{count} {kind}" for kind, count in counts.items()) or "no edits"

    @property
    def caveat(self) -> str:
        """How the works were compared, where that is not plain."""
        remarks = {
            f"A is compared after '{self.view}'.": self.view,
            f"Shifts within {percent(self.tolerance)} of a side are left out.": self.tolerance,
            f"On the whole, B's lines are {self.weight:.2g} times as wide.": abs(math.log(self.weight)) > NOTABLE,
        }
        return " ".join(remark for remark, applies in remarks.items() if applies)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, for JSON."""
        works = {
            key: {"id": work.id, "title": work.info.title, "canvas": work.canvas, "unit": work.info.unit}
            for key, work in (("a", self.a), ("b", self.b))
        }
        return {
            "format": FORMAT,
            "version": VERSION,
            **works,
            "view": self.view,
            "distance": self.distance,
            "tolerance": self.tolerance,
            "weight": self.weight,
            "edits": [asdict(edit) for edit in self.edits],
            "measures": {name: {"a": a, "b": b} for name, (a, b) in self.measures.items()},
        }

    def __repr__(self) -> str:
        lines = [f"A: {_heading(self.a)}", f"B: {_heading(self.b)}"]
        lines += [f"Distance {self.distance:.3f}; {self.summary}. {self.caveat}".strip()]
        lines += [""] * bool(self.edits)
        lines += [f"{number:3}. {edit.kind:<10}  {edit.text}" for number, edit in enumerate(self.edits, 1)]
        if self.measures:
            rows = [("measure", "A", "B"), *((name, *map(_shown, pair)) for name, pair in self.measures.items())]
            lines += ["", *(f"{name:<18}{a:>12}{b:>12}" for name, a, b in rows)]
        return "\n".join(lines)


def compared(a: Composition, b: Composition, tolerance: float | None, as_is: bool) -> Comparison:
    distances = Templates(a.batch.geometry)[0].distances(Outlines(b.batch.geometry))[:, 0]
    nearest = int(distances.argmin())
    as_is = as_is or (differ_only_in_place(a, b) and distances[nearest] > EXACT)
    view = nearest if not as_is and distances[nearest] < min(SAME, CLEARLY * distances[0]) else 0
    if view:
        shown = changed(a.batch, [VIEWS[view]])[0]
        a = shown.with_info(id=a.id, parent=a.info.parent, change=a.info.change)
    aligned = Alignment(a, b, tolerance)
    measures = _differing(a, b, aligned.tolerance)
    only_follow = aligned.only_moved and are_carried(a.batch, b.batch)
    edits = aligned.edits(() if only_follow else layer_edits(aligned.old, aligned.new, aligned.pairs, aligned.slack))
    name, distance = ", ".join(VIEWS[view].steps()), float(distances[view])
    return Comparison(a, b, name, distance, aligned.tolerance, aligned.weight, edits, measures)


def _differing(a: Composition, b: Composition, tolerance: float) -> dict[str, tuple[Any, Any]]:
    differing = {}
    for name, column in measure_table(Batch.join([a, b])).items():
        old, new = (None if isinstance(value, float) and math.isnan(value) else value for value in column.tolist())
        are_close = isinstance(old, float) and isinstance(new, float) and abs(old - new) <= max(tolerance / 2, 1e-9)
        if name not in SIZES and old != new and not are_close:
            differing[name] = old, new
    return differing


def _heading(work: Composition) -> str:
    info = work.info
    canvas = f"{work.canvas[X]:g} x {work.canvas[Y]:g} {info.unit}".strip()
    parts = info.id, info.title and f'"{info.title}"', info.state and f"{info.state} state", canvas
    return "".join(letter if letter.isprintable() else " " for letter in ", ".join(filter(None, parts)))


def _shown(value: Any) -> str:
    return "-" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
