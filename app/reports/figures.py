"""The report's pictures, all held inside its one file."""

import base64
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import stijl
from stijl.engine.learning.tree_rules import Fork, Leaf
from stijl.grammar.batch import Batch
from stijl.reports.markup import Html, figure, tag

BOX_WIDTH, BOX_HEIGHT, COLUMN, ROW = 146, 74, 156, 120  # of a tree's nodes, in pixels


def sheet(works: Batch, caption: str, **settings: Any) -> Html:
    picture = base64.b64encode(stijl.draw(works, "png", sheet=True, size=2000, **settings)).decode()
    return figure(tag("img", src=f"data:image/png;base64,{picture}", alt=caption), caption)


def drawing(width: float, height: float, caption: str, *marks: Html) -> Html:
    sizes = {"viewBox": f"0 0 {width:g} {height:g}", "style": f"max-width:{width:g}px"}
    return figure(tag("svg", *marks, **sizes, role="img", aria_label=caption), caption)


def text(words: str, x: float, y: float, kind: str = "") -> Html:
    return tag("text", words, x=x, y=y, class_=kind)


def tree(root: Fork | Leaf, caption: str, first_class: str, question: Callable[[Fork], str]) -> Html:
    """Leaves stand side by side, and each fork over the middle of its children."""
    marks: list[Html] = []
    depths: list[int] = []  # of the leaves so far

    def place(node: Fork | Leaf, depth: int) -> float:
        top = depth * ROW + 2
        if isinstance(node, Leaf):
            x, lines = (len(depths) + 0.5) * COLUMN, [node.verdict, f"{node.right} of {node.works} works"]
            kind = "leaf first" if node.verdict == first_class else "leaf second"
            depths.append(depth)
        else:
            sides = {"yes": place(node.at_most, depth + 1), "no": place(node.above, depth + 1)}
            x, lines, kind = sum(sides.values()) / 2, textwrap.wrap(question(node), 22), "fork"
            for answer, below in sides.items():
                marks.append(tag("path", d=f"M{x:g} {top + BOX_HEIGHT}v18H{below:g}V{top + ROW}", class_="branch"))
                marks.append(text(answer, below + 16, top + ROW - 9, "note"))
        box = tag("rect", x=x - BOX_WIDTH / 2, y=top, width=BOX_WIDTH, height=BOX_HEIGHT)
        first = top + BOX_HEIGHT / 2 + 12 - 7.5 * len(lines)
        marks.append(tag("g", box, *(text(line, x, first + 15 * i) for i, line in enumerate(lines)), class_=kind))
        return x

    place(root, 0)
    return drawing(len(depths) * COLUMN, max(depths) * ROW + BOX_HEIGHT + 4, caption, *marks)


def squares(rows: Mapping[str, Mapping[str, float | None]], caption: str) -> Html:
    """A row of coloured squares under each name. Their sides are at most 1."""
    largest, pitch = 130, 165

    def marks() -> Iterator[Html]:
        for row, (name, sides) in enumerate(rows.items()):
            floor = (row + 1) * pitch - 20
            yield text(name, 50, floor - largest / 2)
            for column, (color, side) in enumerate(sides.items()):
                size, middle = largest * (side or 0.0), 190 + column * pitch
                yield tag(
                    "rect", x=middle - size / 2, y=floor - (largest + size) / 2, width=size, height=size, class_=color
                )

    return drawing(110 + 4 * pitch, len(rows) * pitch - 10, caption, *marks())


def intervals(rows: Sequence[tuple[str, float, float, float, float]], low: float, high: float, caption: str) -> Html:
    """Each row is a name, our value, its interval's two ends, and the value that it is compared with."""
    left, span, pitch = 290, 520, 27
    floor = len(rows) * pitch + 6

    def x_of(value: float) -> float:
        return left + span * (min(max(value, low), high) - low) / (high - low)

    def marks() -> Iterator[Html]:
        for tenth in range(round(10 * low), round(10 * high) + 1):
            yield tag("path", d=f"M{x_of(tenth / 10):g} 0V{floor}", class_="grid")
            yield text(f"{tenth / 10:.1f}", x_of(tenth / 10), floor + 17, "note")
        for row, (name, value, least, most, other) in enumerate(rows):
            y = (row + 0.6) * pitch
            yield text(name, left - 16, y + 4, "name")
            yield tag("path", d=f"M{x_of(least):g} {y:g}H{x_of(most):g}", class_="interval")
            yield tag("rect", x=x_of(other) - 2, y=y - 9, width=4, height=18, class_="red")
            yield tag("circle", cx=x_of(value), cy=y, r=5, class_="blue")

    return drawing(left + span + 20, floor + 24, caption, *marks())
