"""Planting faults in legal works. Each is one change, to one line or one colour."""

from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.legality import is_legal

KINDS = ("shortened", "lengthened", "removed", "stray", "moved", "doubled", "conflict", "off its lines")


def planted(work, count, random):
    """An illegal work, and the kinds of its faults, each of which would make the work illegal by itself."""
    while True:
        pieces, paints, kinds = work.pieces, work.paints, []
        while len(kinds) < count:
            kind, seed = random.choice(KINDS), random.random()
            alone = _with_fault(kind, work.canvas, work.pieces, work.paints, type(random)(seed))
            if pieces and not is_legal(Composition.build(work.canvas, *alone).batch)[0]:
                pieces, paints = _with_fault(kind, work.canvas, pieces, paints, type(random)(seed))
                kinds.append(kind)
            elif not pieces:
                break
        if not is_legal((broken := Composition.build(work.canvas, pieces, paints, work.info)).batch)[0]:
            return broken, kinds


def _with_fault(kind, canvas, pieces, paints, random):
    pieces, paints = list(pieces), list(paints)
    piece = pieces[number := random.randrange(len(pieces))]
    end, along, across = random.choice(("start", "end")), canvas[1 - piece.axis], canvas[piece.axis]

    def between(low, high):
        return round(random.uniform(low, high), 2)

    def extent(side):
        return sorted((between(0, side), between(0, side)))

    if kind in ("shortened", "lengthened"):
        outward = (0, piece.start) if end == "start" else (piece.end, along)
        place = between(piece.start, piece.end) if kind == "shortened" else between(*outward)
        pieces[number] = piece._replace(**{end: place, f"{end}_gap": 0.0})
    elif kind == "removed":
        del pieces[number]
    elif kind == "stray":
        pieces.append(Piece(piece.axis, between(0, across), *extent(along), piece.width))
    elif kind == "moved":
        pieces[number] = piece._replace(at=piece.at + between(-0.1 * across, 0.1 * across))
    elif kind == "doubled":
        pieces.append(piece._replace(at=piece.at + random.choice((0, between(-piece.width, piece.width)))))
    elif paints and kind == "conflict":
        paint = random.choice(paints)
        paints.append(paint._replace(color=(paint.color + random.randrange(1, 6)) % 6))
    elif paints:
        paint = paints[number := random.randrange(len(paints))]
        side = random.choice(Paint._fields[1:5])
        paints[number] = paint._replace(**{side: getattr(paint, side) + between(-0.06 * across, 0.06 * across)})
    return pieces, paints
