"""The box table."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.formats.snapping import END_GAP, RECT, Box, overlap, snap
from stijl.grammar.formats.tables import read_table
from stijl.grammar.info import Info
from stijl.grammar.words import COLORS

FEATURES = ("v-line", "h-line", "rect", "end-gap")


def read(file: BinaryIO, name: str, path: Path | None = None) -> Iterator[Batch]:
    infos, groups = {}, {}
    if path and (beside := path.with_name(path.name.replace("features", "info"))).exists():
        with beside.open("rb") as table:
            for r in read_table(table, name, ["id"]):
                infos[r.text("painting_id")] = Info(
                    r.text("painting_id"), r.text("title"), int(r.text("year")), unit="mm"
                )
    for r in read_table(file, name, ["painting_id", "feature"]):
        groups.setdefault(r.text("painting_id"), []).append(r)
    yield Batch.join(_work(rows, infos.get(id, Info(id))) for id, rows in groups.items())


def _work(rows, info):
    boxes = [
        Box(
            FEATURES.index(r.text("feature")),
            tuple((r.number(a), r.number(a) + r.number(b)) for a, b in (("x", "width"), ("y", "height"))),
        )
        for r in rows
    ]
    canvas = tuple(max(b.spans[a][1] for b in boxes) for a in (0, 1))
    solid = [(b, r) for b, r in zip(boxes, rows) if b.kind != END_GAP]
    gaps = {}
    for i, (b, r) in enumerate(solid):
        if b.kind < RECT:
            a, g = 1 - b.kind, [0.0, 0.0]
            for e in boxes:
                if (
                    e.kind == END_GAP
                    and overlap(e.spans[b.kind], b.spans[b.kind]) > 0
                    and overlap(e.spans[a], b.spans[a]) > -5
                ):
                    if sum(e.spans[a]) < canvas[a]:
                        g[0] = e.spans[a][1]
                    else:
                        g[1] = canvas[a] - e.spans[a][0]
            gaps[i] = g
            s = list(b.spans)
            s[a] = (0.0 if g[0] else s[a][0], canvas[a] if g[1] else s[a][1])
            solid[i] = (Box(b.kind, tuple(s)), r)
    pieces, paints = [], []
    for i, ((b, r), s) in enumerate(zip(solid, snap([b for b, _ in solid], canvas))):
        if b.kind == RECT:
            paints.append(
                Paint(COLORS.index(r.text("color")), s[0][0], s[1][0], s[0][1], s[1][1], int(r.text("rgb")[1:], 16))
            )
        else:
            pieces.append(
                Piece(b.kind, s[b.kind][0], *s[1 - b.kind], b.spans[b.kind][1] - b.spans[b.kind][0], *gaps[i])
            )
    return Composition.build(canvas, pieces, paints, info)
