"""Works with lozenge canvases or coloured lines, made-up photographs of them, and comparisons by named colour."""

import io

import cv2
import numpy as np
from PIL import Image

import stijl
from stijl.grammar.words import VERTICAL

from support.photographs import aged, clouds, shot

LOZENGE, FOUR_LINES, WOVEN, DASHED = stijl.parse("""
composition "Lozenge" {
  canvas 1000 x 1000 lozenge
  vertical a at 170 width 30
  vertical b at 690 width 20
  horizontal p at 260 width 22
  horizontal q at 560 width 20 from b to right
  horizontal r at 780 width 24
  red from left to a, p to r
  blue from b to right, q to r
  yellow from a to b, top to p
}
composition "Four lines" {
  canvas 1130 x 1130 lozenge
  vertical at 190 width 44 yellow
  vertical at 960 width 36 yellow
  horizontal at 130 width 56 yellow
  horizontal at 950 width 50 yellow
}
composition "Woven" {
  canvas 1000 x 1040
  vertical a at 90 width 24 blue
  vertical b at 330 width 24 red over q, r
  vertical c at 420 width 24 yellow over p
  vertical d at 880 width 24 yellow over r
  vertical e at 640 width 24 red from q to r
  horizontal p at 110 width 24 red
  horizontal q at 460 width 24 yellow
  horizontal r at 800 width 24 blue
  horizontal s at 930 width 24 yellow
}
composition "Dashed" {
  canvas 1000 x 1000
  vertical a at 200 width 24 yellow from top to 100, red from 100 to 126, yellow from 126 to 500
  vertical a at 200 width 24 gray from 500 to 530
  vertical a at 200 width 24 blue from 530 to 556, yellow from 556 to 880, red from 880 to 904
  vertical a at 200 width 24 yellow from 904 to bottom
  vertical b at 700 width 24 yellow from top to 400, blue from 400 to 424, gray from 424 to 460
  vertical b at 700 width 24 yellow from 460 to bottom
  horizontal p at 300 width 24 yellow from left to 188, blue from 188 to 212, yellow from 212 to 400
  horizontal p at 300 width 24 red from 400 to 430
  horizontal p at 300 width 24 gray from 430 to 480, yellow from 480 to 820, red from 820 to 850
  horizontal p at 300 width 24 yellow from 850 to right
  horizontal q at 760 width 24 gray from left to 60, yellow from 60 to 688, red from 688 to 712
  horizontal q at 760 width 24 yellow from 712 to right
  red inset from 500 to 600, 312 to 450
  gray inset from 525 to 575, 350 to 410
  blue inset from 712 to 790, 560 to 640
}
""")
NUMBERED = "white=#000000, gray=#010000, red=#020000, yellow=#030000, blue=#040000, black=#050000, lines=#050000"
BACKDROPS = {"white wall": (232, 232, 228), "gray wall": (150, 150, 155), "green cloth": (30, 75, 30)}


def staged(work, seed, backdrop, turn=0, skew=0.05):
    """A JPEG of the work on a backdrop, turned by so many degrees and seen at an angle."""
    rng = np.random.default_rng(seed)
    drawn = np.asarray(Image.open(io.BytesIO(stijl.draw(work, "png", size=800, palette="painterly"))).convert("RGBA"))
    paint, alpha = aged(rng, np.ascontiguousarray(drawn[..., :3])), drawn[..., 3] / np.float32(255)
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * alpha.shape[::-1]
    angle = np.radians(turn + rng.uniform(-3, 3))
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    seen = (corners - corners.mean(axis=0)) @ rotation + 550 + 800 * rng.uniform(-skew, skew, (4, 2))
    homography = cv2.getPerspectiveTransform(np.float32(corners), np.float32(seen))
    paint, alpha = (cv2.warpPerspective(layer, homography, (1100, 1100)) for layer in (paint, alpha))
    shadow = 1 - 0.25 * cv2.GaussianBlur(np.roll(alpha, 8, axis=0), None, 4) + 0.02 * clouds(rng, alpha.shape, 12)
    wall = np.float32(BACKDROPS[backdrop]) * shadow[..., None]
    return shot(rng, wall + (paint - wall) * alpha[..., None])


def named_colors(work, side=400):
    bare = work.with_parts(
        paints=[paint._replace(shade=-1) for paint in work.paints],
        insets=[inset._replace(shade=-1) for inset in work.insets],
    )
    return stijl.to_arrays(bare, side, stretch=True, palette=NUMBERED)[0, ..., 0]


def lines_of(work):
    """Direction, colour and place, as a share of the side, of each piece."""
    return [(piece.axis, piece.color, piece.at / work.canvas[piece.axis]) for piece in sorted(work.pieces)]


def crossings_on_top(work):
    """For each crossing of two colours, by the numbers of its lines, whether the vertical is on top."""
    verticals, horizontals = (
        [p for p in sorted(work.pieces) if (p.axis == VERTICAL) == is_so] for is_so in (True, False)
    )
    return {
        (column, row): (v.at, h.at) in work.overs
        for column, v in enumerate(verticals)
        for row, h in enumerate(horizontals)
        if v.color != h.color and v.start < h.at < v.end and h.start < v.at < h.end
    }


def has_same_colors(work, found, reach=6):
    """Whether each colour of either work lies within reach, of 400, of that colour in the other."""
    one, other = named_colors(work), named_colors(found)
    for these, those in ((one, other), (other, one)):
        for color in np.unique(these):
            near = cv2.dilate(np.uint8(those == color), np.ones((2 * reach + 1,) * 2))
            if np.count_nonzero((these == color) & (near == 0)) > 30:
                return False
    return work.lozenge == found.lozenge
