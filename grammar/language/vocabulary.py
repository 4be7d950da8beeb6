"""The language's keywords, with what each means. Messages, completion, hover and highlighting take them from here."""

from typing import NamedTuple

from stijl.grammar.words import COLORS


class Usage(NamedTuple):
    example: str
    meaning: str


STATEMENTS = {
    "composition": Usage('composition "Title" {', "A work, with every position given."),
    "sketch": Usage('sketch "Title" {', "A composition with things left open, plus rules."),
    "stijl": Usage("stijl 1", "The version of the language: 2 has lozenges, coloured lines and insets."),
    "id": Usage("id b284", "The work's name, unique in its file."),
    "state": Usage("state earlier", "Marks an earlier state of a painting."),
    "parent": Usage("parent b284", "The work that this one was derived from."),
    "change": Usage('change "mirror h"', "How the work was derived."),
    "style": Usage("style classic", "The style that adds lines and colours: a name, or a file."),
    "meta": Usage('meta owner "Tate"', "Anything else about the work. In a rule, meta(KEY) gives it."),
    "year": Usage("year 1935..1942", "When the work was begun, and finished. In a rule, when it was begun."),
    "palette": Usage("palette red #ff5a1f, lines #222222", "The work's own colours."),
    "canvas": Usage("canvas 420 x 594 mm", "The width and the height, with a unit or none."),
    "x": Usage("x a at 35", "A grid point across the canvas, with no line."),
    "y": Usage("y p at 35", "A grid point down the canvas, with no line."),
    "vertical": Usage("vertical a at 35 width 11 from top to q", "A line on an x grid point."),
    "horizontal": Usage("horizontal p at 35 width 11 from left to a", "A line on a y grid point."),
    **{
        color: Usage(f"{color} from left to a, top to p", f"Makes a rectangle, or a line, {color}.") for color in COLORS
    },
    "any": Usage("any from left to a, top to p", "Each cell in the rectangle takes any colour."),
    "clear": Usage(
        "clear from left to a, top to p",
        "No ink enters the rectangle but that of lines with two fixed ends, and of lines on its own sides.",
    ),
    "line-width": Usage("line-width 10..14", "The width of lines that state none, and of those that a style adds."),
    "let": Usage("let margin = 40", "A constant, which --set can change."),
    "for": Usage("for i in 1..5 {", "Repeats statements, once for each value of a range."),
    "grid": Usage("grid 50", "Every grid point that is added or left open lies on this module."),
    "symmetric": Usage("symmetric h", "The work equals its mirror image: h (left and right), v or both."),
    "only": Usage("only", "Closes a sketch: nothing is added."),
    "unknown": Usage(
        "unknown from 60% to right, 50% to bottom",
        "The style restores this rectangle. Outside all such, the sketch is whole.",
    ),
    "require": Usage("require count(red) == 1", "Keeps only the works that meet a condition."),
    "prefer": Usage("prefer 3: count(red) == 1", "Multiplies the probability of the works that meet a condition."),
}
CLAUSES = {
    "at": Usage("vertical at (a + b) / 2", "The position of a line or grid point."),
    "width": Usage("width 11", "A line's thickness. In a rule, also a cell's width."),
    "from": Usage("from top to q", "The first of two ends or sides."),
    "to": Usage("from top to q", "The second of two ends or sides."),
    "gap": Usage("from top gap 17 to p", "The line stops this far short of the edge."),
    "fill": Usage("gap 17 fill left", "The neighbour whose colour fills a gap."),
    "step": Usage("100..400 step 50", "A range takes only every so many of its values."),
    "segments": Usage("segments ?", "Any non-empty set of the line's segments."),
    "framed": Usage("clear framed from a to b, p to q", "Lines also run along the rectangle's inner sides."),
    "lozenge": Usage(
        "canvas 800 x 800 lozenge", "The canvas stands on a corner, and the two numbers are its diagonals."
    ),
    "over": Usage(
        "vertical at 35 red over p, q", "The vertical line is on top where it crosses these horizontal ones."
    ),
    "inset": Usage("red inset from a to b, p to q", "A block that lies on top of cells and lines."),
    "backwards": Usage("from q to top backwards", "Keeps two ends in the order written."),
    "in": Usage("for i in 1..5 {", "The range that a loop runs over."),
}
CONNECTIVES = {
    "and": Usage("a < b and b < c", "Both conditions hold."),
    "or": Usage("count(red) > 0 or count(blue) > 0", "One of the conditions holds, or both."),
    "not": Usage("not system == central", "The condition does not hold."),
    "where": Usage("count(red where edge)", "Narrows a set to the members that meet a condition."),
}
POSITIONS = {
    "left": Usage("from left to a", "The canvas's edge at x = 0."),
    "right": Usage("at right - a", "The canvas's far edge across, and so its width."),
    "top": Usage("from top to p", "The canvas's edge at y = 0."),
    "bottom": Usage("at bottom / 3", "The canvas's far edge down, and so its height."),
    "center": Usage("at center", "Half of the side: 50%."),
}
