"""The colour of each line, from left to right and from the top down, and which is on top where two colours cross."""

from stijl.engine.ordered import choices
from stijl.engine.ordered import features as f
from stijl.engine.ordered.choosing import describe, note, offer
from stijl.engine.ordered.finish import Finishing, concern, passes, settle
from stijl.engine.ordered.state import NONE, log_share
from stijl.engine.ordered.steps.lozenges import shows
from stijl.grammar.geometry import MAX_PARTS, Row
from stijl.grammar.kernel import inline_kernel, kernel
from stijl.grammar.words import COLORS, HORIZONTAL, VERTICAL, X, Y

FIRST, UNDER, OVER = range(3)  # how a vertical line passed the last line of another colour


@kernel
def color_lines(finishing: Finishing) -> None:
    walk, made, seen = finishing
    board, colors = walk.board, made["colors"]
    for number in range(board["line_count"]):
        line, last = board["lines"][number], board["lines"][max(number - 1, 0)]
        axis, follows = line["axis"], number > 0 and last["axis"] == line["axis"]
        concern(board, axis, (line["position"], line["position"]), (line["ends"][0], line["ends"][1]))
        describe(board, f.LAST_SPACE, log_share(board, axis, line["position"] - last["position"]) if follows else 1.0)
        describe(board, f.DONE, number)
        for color in range(len(COLORS)):
            count = 0
            for earlier in range(number):
                count += colors[earlier] == color
            offer(board, color, 1.0)
            note(board, f.COLORED_PART, color, count / max(number, 1))
            note(board, f.TOUCHING, color, follows and colors[number - 1] == color)
        colors[number] = settle(walk, choices.LINE_COLOR, len(COLORS), seen["colors"][number])


@kernel
def weave(finishing: Finishing) -> None:
    walk, made, seen = finishing
    board, colors = walk.board, made["colors"]
    for number in range(board["line_count"]):
        vertical, last = board["lines"][number], FIRST
        for other in range(board["line_count"] if vertical["axis"] == VERTICAL else 0):
            horizontal = board["lines"][other]
            x, y = vertical["position"], horizontal["position"]
            cross = horizontal["axis"] == HORIZONTAL and passes(vertical, y) and passes(horizontal, x)
            if not (cross and colors[number] != colors[other] and shows(board, X, x, y)):
                continue
            concern(board, X, (x, x), (y, y))
            describe(board, f.COLOR, colors[number])
            describe(board, f.LAST_COLOR, colors[other])
            describe(board, f.AFTER, last)
            offer(board, 0, 1.0)
            offer(board, 1, made["over_count"] < MAX_PARTS)
            last = UNDER + settle(walk, choices.OVER, 2, _number_of_over(seen, x, y) != NONE)
            if last == OVER:
                made["overs"][made["over_count"], X], made["overs"][made["over_count"], Y] = x, y
                made["over_count"] += 1


@inline_kernel
def _number_of_over(finish: Row, x: float, y: float) -> int:
    for number in range(finish["over_count"]):
        if finish["overs"][number, X] == x and finish["overs"][number, Y] == y:
            return number
    return NONE
