"""One work's ink as the paths of a vector picture."""

from collections.abc import Iterator

from stijl.grammar.batch import Batch
from stijl.grammar.ink import Ink
from stijl.grammar.lozenges import Corner, outline

Fill = tuple[int, list[list[Corner]]]  # a row of ink, and the outlines that are filled like it as one path


def fills(works: Batch, drawn: Ink, work: int, bleed: float) -> Iterator[Fill]:
    """Like lines in a row are one path, so that no hairline shows where they meet."""
    own = slice(*drawn.offsets[work : work + 2].tolist())
    canvas, is_lozenge = works.geometry.canvas[work].tolist(), works.geometry.lozenge[work]
    found: list[Fill] = []
    before = None
    columns = (column[own].tolist() for column in (drawn.boxes, drawn.colors, drawn.shades, drawn.pieces))
    for row, (box, color, shade, piece) in enumerate(zip(*columns, strict=True), own.start):
        if piece < 0 or before != (color, shade):
            found.append((row, []))
        before = (color, shade) if piece >= 0 else None
        left, top, right, bottom = box
        whole = [(left, top), (right, top), (right, bottom), (left, bottom)]
        if corners := outline(box, canvas, float(bleed)) if is_lozenge else whole:
            found[-1][1].append(corners)
    return (fill for fill in found if fill[1])
