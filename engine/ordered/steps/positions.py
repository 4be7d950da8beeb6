"""The positions that a line may have in its room: each part of it, and the two at which it would make a square."""

import math
from typing import NamedTuple

import numpy as np

from stijl.engine.ordered import features as f
from stijl.engine.ordered.choosing import KNOTS, LOG_AFTER, LOG_BEFORE, MIDDLES, PARTS, note, offer_between, offer_part
from stijl.engine.ordered.state import log_share
from stijl.grammar.geometry import Floats, Row
from stijl.grammar.kernel import inline_kernel, kernel

POSITIONS = PARTS + 2
NEARLY_SQUARE = 0.04  # by which its sides may differ
NO_SQUARE = 1.0

_OF_PARTS = np.array([f.PART.number, f.PLACE.number, f.SPACE_BEFORE.number, f.SPACE_AFTER.number, f.CLEARANCE.number])
_OF_PARTS = np.append(_OF_PARTS, [f.NEAREST.number, f.SQUARENESS.number, f.CORNER_SQUARENESS.number])


class Room(NamedTuple):
    low: float
    high: float
    face_before: float  # of the line there; infinitely far if there is none
    face_after: float


@kernel
def offer_parts(board: Row, axis: int, room: Room, odds: Floats) -> None:
    low, high, size = room.low, room.high, log_share(board, axis, room.high - room.low)
    per_side, per_width = board["per_side"][axis], 1 / board["usual_width"]
    for part in range(PARTS):
        offer_part(board, part, odds[part], low, high)
    for part in range(PARTS):
        before = low + (high - low) * KNOTS[part] - room.face_before
        after = room.face_after - low - (high - low) * KNOTS[part + 1]
        note(board, f.CLEARANCE, part, min(before, after) * per_width - 0.5)
        note(board, f.PART, part, part)
        note(board, f.PLACE, part, (low + (high - low) * MIDDLES[part]) * per_side)
        note(board, f.SPACE_BEFORE, part, size + LOG_BEFORE[part])
        note(board, f.SPACE_AFTER, part, size + LOG_AFTER[part])
        note(board, f.SQUARE, part, NO_SQUARE)


@inline_kernel
def offer_squares(board: Row, room: Room, near: float, far: float, length: float) -> None:
    """Offer the positions that lie a length after `near`, and before `far`. Each is like the part that it lies in."""
    for option, position in ((PARTS, near + length), (PARTS + 1, far - length)):
        low, high = max(position - NEARLY_SQUARE * length, room.low), min(position + NEARLY_SQUARE * length, room.high)
        if not low < high or math.isnan(position):
            offer_between(board, option, 0.0, room.low, room.high)
            continue
        part = 0
        while board["highs"][part] < (low + high) / 2:
            part += 1
        odds = board["base"][part] / (board["highs"][part] - board["lows"][part])
        offer_between(board, option, odds * (high - low), low, high)
        for feature in _OF_PARTS:
            board["levels"][feature, option] = board["levels"][feature, part]
        note(board, f.SQUARE, option, math.log(length * length * board["per_side"][0] * board["per_side"][1]))
