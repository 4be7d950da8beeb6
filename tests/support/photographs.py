"""Made-up photographs of works, and plain ways to compare what is extracted with what was drawn."""

import io

import cv2
import numpy as np
from PIL import Image

import stijl
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.boxes import faces
from stijl.grammar.errors import OutOfScopeError
from stijl.grammar.violations import violations
from stijl.grammar.words import BLACK, BLUE, FILL_AFTER, FILL_BEFORE, GRAY, MAX_GAP, RED, YELLOW

SETTINGS = ("cropped", "white frame", "dark frame", "gilt frame", "backdrop", "cluttered")
# Lozenges and coloured lines, which the index lists with the pictures that are outside the grammar.
UNCATALOGUED = ("other-5.jpg", "other-7.jpg", "other-17.jpg", "other-19.jpg")

PLAIN = stijl.parse("""composition {
  canvas 1000 x 800
  vertical a at 250 width 20
  vertical b at 700 width 20
  horizontal p at 300 width 24
  horizontal q at 600 width 24 from b to right
  horizontal r at 520 width 20 from left to a
  red from left to a, top to p
  yellow from b to right, top to p
  gray from left to a, p to r
  blue from a to b, top to p
}""")[0]

# Double lines, a line along the edge, a change of width, gaps with each fill, seams, a thin cell and a black one.
EVERYTHING = Composition.build(
    (1000, 800),
    [
        Piece(0, 300, 0, 800, 20, 20, 0, FILL_BEFORE),
        Piece(0, 600, 0, 800, 16, 0, 30),
        Piece(0, 618, 0, 500, 16),
        Piece(0, 1000, 200, 500, 12),
        Piece(1, 200, 0, 1000, 20, 24, 0, FILL_AFTER),
        Piece(1, 500, 0, 600, 14),
        Piece(1, 500, 600, 1000, 30),
        Piece(1, 700, 300, 600, 14),
    ],
    [
        Paint(RED, 0, 0, 300, 200),
        Paint(GRAY, 618, 0, 1000, 200),
        Paint(YELLOW, 600, 200, 618, 500),
        Paint(BLACK, 300, 500, 600, 700),
        Paint(BLUE, 600, 640, 1000, 800),
    ],
)


def rendered(work, size=1024, **settings):
    return np.asarray(Image.open(io.BytesIO(stijl.draw(work, "png", size=size, **settings))).convert("RGB"))


def encoded(pixels, format="PNG", **options):
    file = io.BytesIO()
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(file, format, **options)
    return file.getvalue()


def clouds(rng, shape, cells):
    """Smooth noise, with about so many bumps along a side."""
    return cv2.resize(rng.standard_normal((cells, cells), np.float32), shape[1::-1], interpolation=cv2.INTER_CUBIC)


def aged(rng, pixels):
    """Brushwork, cracks, and lines that wander."""
    y, x = np.indices(pixels.shape[:2], np.float32)
    x, y = (place + 0.5 * clouds(rng, pixels.shape, 7) for place in (x, y))
    paint = cv2.remap(pixels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    cracks = np.zeros(pixels.shape[:2], np.uint8)
    for _ in range(rng.integers(25)):
        path = rng.uniform(0, pixels.shape[1::-1]) + np.cumsum(rng.normal(rng.normal(0, 8, 2), 5, (8, 2)), axis=0)
        cv2.polylines(cracks, [path.astype(np.int32)], False, int(rng.integers(30, 110)), 1, cv2.LINE_AA)
    paint += (110 - paint) * (cracks[..., None] / np.float32(255))
    return paint * (1 + 0.012 * clouds(rng, pixels.shape, 40))[..., None]


def ringed(pixels, share, shade):
    width = max(round(share * max(pixels.shape)), 1)
    shade = np.broadcast_to(shade, 3).tolist()
    return cv2.copyMakeBorder(pixels, width, width, width, width, cv2.BORDER_CONSTANT, value=shade)


def framed(rng, paint, setting):
    if setting == "white frame":
        paint = ringed(paint, 0.002, rng.uniform(110, 230))
        for _ in range(rng.integers(1, 4)):
            paint = ringed(ringed(paint, rng.uniform(0.01, 0.05), rng.uniform(228, 246)), 0.003, rng.uniform(170, 225))
    if setting == "dark frame":
        paint = ringed(paint, rng.uniform(0.005, 0.04), 235) if rng.random() < 0.5 else paint
        paint = ringed(paint, rng.uniform(0.015, 0.07), np.multiply((45, 32, 25), rng.uniform(0.4, 2)))
    if setting == "gilt frame":
        inner = paint
        paint = ringed(ringed(paint, 0.01, (120, 90, 35)), rng.uniform(0.03, 0.08), (185, 145, 65))
        paint *= 1 + 0.15 * clouds(rng, paint.shape, 90)[..., None]
        rim = (len(paint) - len(inner)) // 2
        paint[rim:-rim, rim:-rim] = inner
    return paint


def hung(rng, paint, setting):
    """On a wall with a label, or on a backdrop, and seen at an angle."""
    height, width = paint.shape[:2]
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    margin, skew = (
        (0.25, 0.06) if setting in ("backdrop", "cluttered") or rng.random() < 0.4 else (rng.uniform(0.02, 0.1), 0.004)
    )
    size = round(width * (1 + 2 * margin)), round(height * (1 + 2 * margin))
    seen = corners + np.multiply((width, height), margin + rng.uniform(-skew, skew, (4, 2)))
    shade = rng.uniform(30, 170, 3) if setting == "backdrop" else rng.uniform(150, 245) + rng.uniform(-8, 8, 3)
    wall = np.float32(shade) * (1 + (0.08 if setting == "backdrop" else 0.01) * clouds(rng, size[::-1], 12))[..., None]
    if setting == "cluttered":
        wall *= np.float32(0.4)
        for _ in range(12):
            start, end = rng.uniform(0, size, (2, 2)).astype(int).tolist()
            cv2.line(wall, start, end, rng.uniform(0, 130, 3).tolist(), int(rng.integers(2, 40)), cv2.LINE_AA)
    if margin > 0.2:
        label = wall[size[1] // 2 :, size[0] // 50 : size[0] // 11][: size[1] // 14]
        label[:], label[4::7, 4:-4] = 245, 60
    homography = cv2.getPerspectiveTransform(corners, np.float32(seen))
    return cv2.warpPerspective(paint, homography, size, wall, borderMode=cv2.BORDER_TRANSPARENT)


def shot(rng, scene):
    """Uneven light, a cast, flare, blur, noise and compression."""
    light = rng.uniform(0.7, 1.02) * np.exp(0.05 * clouds(rng, scene.shape, 3) - 0.04)
    scene = scene * light[..., None] * np.float32(rng.uniform(0.9, 1.04, 3)) + np.float32(rng.uniform(0, 18))
    scale = rng.uniform(600, 1100) / max(scene.shape)
    scene = cv2.resize(scene, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    scene = cv2.GaussianBlur(scene, None, rng.uniform(0.3, 1.1))
    scene += rng.uniform(1, 5) * rng.standard_normal(scene.shape[:2], np.float32)[..., None]
    return encoded(scene.clip(0, 255).astype(np.uint8), "JPEG", quality=int(rng.integers(60, 93)))


def photographed(work, seed, setting, palette="painterly"):
    """The bytes of a JPEG file."""
    rng = np.random.default_rng(seed)
    paint = aged(rng, rendered(work, 800, palette=palette))
    return shot(rng, paint if setting == "cropped" else hung(rng, framed(rng, paint, setting), setting))


def differing_pixels(one, other, reach=2):
    """How many pixels of either picture have nothing like them within reach in the other."""
    if one.shape != other.shape:
        return one.size
    count = 0
    for these, those in ((one, other), (other, one)):
        rows, columns = np.nonzero(cv2.absdiff(these, those).max(axis=2) > 24)
        padded = cv2.copyMakeBorder(those, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
        for down, across in np.ndindex(2 * reach + 1, 2 * reach + 1):
            unlike = np.abs(padded[rows + down, columns + across] - these[rows, columns].astype(int)).max(axis=1) > 24
            rows, columns = rows[unlike], columns[unlike]
        count += len(rows)
    return count


def comes_back(work):
    """Whether a clean picture is extracted as a legal work with the same picture, by the names of its colours."""
    try:
        found = stijl.extract(stijl.draw(work, "png", size=1024)).composition
    except OutOfScopeError:
        return False
    pictures = (rendered(each, palette="primary") for each in (work, found))
    return not differing_pixels(*pictures) and not violations(found.batch)


def with_hanging_end(work, rng):
    """The work with one line cut short where it ends in plain view on nothing, and that place; or else None."""
    pixels, side = rendered(work, 400), max(work.canvas)
    for number in rng.permutation(len(work.pieces)):
        pieces = work.pieces
        piece, end = pieces[number], rng.choice(["start", "end"])
        tip = piece.start + rng.uniform(0.15, 0.85) * (piece.end - piece.start)
        along, clearance = work.canvas[1 - piece.axis], 0.005 * side
        crossings = [(p.at, p.width) for p in pieces if p.axis != piece.axis]
        crossings += [(point, 0) for point in work.points[1 - piece.axis]]
        if not 0 < piece.at < work.canvas[piece.axis] or not MAX_GAP + 0.005 < tip / along < 0.995 - MAX_GAP:
            continue
        if any(abs(tip - at) < width / 2 + clearance for at, width in crossings):
            continue
        low, high = faces(piece.at, piece.width, work.canvas[piece.axis])
        beside = (np.array([(low - clearance, tip), (high + clearance, tip)]) * 400 / side).astype(int).clip(0)
        view = pixels.swapaxes(0, 1) if piece.axis == 0 else pixels
        before, after = (view[min(across, len(view) - 1), down] for across, down in beside)
        if (before == after).all() and before.max() > 60:
            pieces[number] = piece._replace(**{end: tip, f"{end}_gap": 0.0})
            place = (piece.at, tip) if piece.axis == 0 else (tip, piece.at)
            return Composition.build(work.canvas, pieces, work.paints), np.divide(place, work.canvas)
    return None


def hangs_at(work, place):
    found = [(v.x, v.y) for v in violations(work.batch) if v.code == "hanging-line"]
    return any(np.abs(np.divide(point, work.canvas) - place).max() < 0.02 for point in found)


def agreement(work, found, side=200):
    """The least share, over both works and each colour but gray, of that colour which the other has within 3%."""
    marked = "white=#000000, gray=#000000, red=#010000, yellow=#020000, blue=#030000, black=#040000, lines=#040000"
    one, other = (stijl.to_arrays(each, side, stretch=True, palette=marked)[0, ..., 0] for each in (work, found))
    inner = np.s_[side // 40 : -side // 40, side // 40 : -side // 40]  # photographs crop the edges
    shares = [1.0]
    for these, those in ((one, other), (other, one)):
        for color in range(1, 5):
            near = cv2.dilate(np.uint8(those == color), np.ones((13, 13)))[inner]
            if (own := these[inner] == color).mean() > 0.001:
                shares.append(near[own].mean())
    return min(shares)


def is_read_right(work, found):
    return agreement(work, found) > 0.98


def real_scores(folder, rows):
    """For each kind of photograph in an index, whether each was read as the catalogue has it, or else reported."""
    catalogue, scores = {work.id: work for work in stijl.datasets.catalogue()}, {}
    for row in (row for row in rows if row["file"] not in UNCATALOGUED):
        try:
            found = stijl.extract(folder / row["file"], turn=-int(row["turned_clockwise"] or 0)).composition
            right = row["kind"] != "out-of-scope" and is_read_right(catalogue[row["painting_id"]], found)
        except OutOfScopeError:
            right = row["kind"] == "out-of-scope"
        scores.setdefault(row["kind"], []).append(right)
    return scores
