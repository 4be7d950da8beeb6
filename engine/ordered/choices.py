"""The choices that the grammar makes: what each is about, its tape slots, and the features that its step provides."""

from collections.abc import Sequence
from typing import NamedTuple

from stijl.engine.ordered import features as f
from stijl.engine.ordered.features import Feature

OF_WORK, OF_LINE, OF_END, OF_AREA, OF_FINISH = range(5)


class Choice(NamedTuple):
    """As kernels see it. Its items, such as the work's lines, take its slots in turn."""

    number: int
    first_slot: int
    slots: int
    subject: int


class Description(NamedTuple):
    choice: Choice
    context: Sequence[Feature]  # alike for all the options
    of_options: Sequence[Feature]


CHOICES: dict[str, Description] = {}
STAGES: dict[str, range] = {}


def _declare(
    name: str,
    stage: str,
    slots: int,
    subject: int = OF_WORK,
    context: Sequence[Feature] = (),
    of_options: Sequence[Feature] = (),
) -> Choice:
    first = sum(map(len, STAGES.values()))
    STAGES[stage] = range(STAGES[stage].start if stage in STAGES else first, first + slots)
    CHOICES[name] = Description(Choice(len(CHOICES), first, slots, subject), context, (f.OPTION, *of_options))
    return CHOICES[name].choice


def name_of(choice: Choice) -> str:
    return list(CHOICES)[choice.number]


KIND = _declare("kind", "kind", 1)
ASPECT = _declare("aspect", "canvas", 1)
SIDE = _declare("shorter side", "canvas", 1)

LINE_COUNT = _declare("number of lines", "counts", 2, OF_WORK, [f.ASPECT, f.AXIS], [f.BEYOND_VERTICAL])
SPANNING_COUNT = _declare(
    "number of spanning lines",
    "counts",
    2,
    OF_WORK,
    [f.ASPECT, f.LINES, f.AXIS],
    [f.SPANNING, f.LEANING, f.BEYOND_VERTICAL, f.LEANING_BEYOND_VERTICAL],
)

# Only sketches bring these up, so no painting can teach their odds.
PINNED_COLOR = _declare("pinned colour", "completion", 4)
MENDING = _declare("mending", "completion", 6)
OPEN_END = _declare("open end", "completion", 8)
STRIP = _declare("strip", "completion", 4)

_OF_POSITIONS = [f.PART, f.PLACE, f.SPACE_BEFORE, f.SPACE_AFTER, f.CLEARANCE, f.SQUARENESS, f.SQUARE]
SPANNING_POSITION = _declare(
    "position of a spanning line",
    "spanning",
    16,
    OF_LINE,
    [f.ASPECT, f.LINES, f.AXIS, f.TURN, f.TO_COME, f.LEANING, f.LEANING_ACROSS, f.LAST_SPACE, f.FIRST_COLUMN],
    [*_OF_POSITIONS, f.CORNER_SQUARENESS],
)

_OF_CUT_CELLS = [f.AXIS, f.BREADTH, f.LENGTH, f.EDGES, f.EDGES_AT_ENDS, f.EDGES_BESIDE]
LEANING_CELL = _declare(
    "cell of a leaning line",
    "leaning",
    12,
    OF_LINE,
    [f.ASPECT, f.LINES, f.DONE, f.TO_COME, f.LAST_AXIS],
    [
        *_OF_CUT_CELLS,
        f.SHAPE,
        f.MIDDLE_X,
        f.MIDDLE_Y,
        f.ORDER_AT_ENDS,
        f.ORDER_BESIDE,
        f.OF_LARGEST,
        f.OF_LAST,
        f.SEQUEL,
        f.CLEARANCE,
    ],
)
_OF_LEANING = [f.ASPECT, f.LINES, f.DONE, f.TO_COME, f.AXIS, f.EDGES, f.BREADTH, f.SHAPE]
ALONG_EDGE = _declare("line along the edge", "leaning", 4, OF_LINE, [*_OF_LEANING, f.LENGTH])
LEANING_POSITION = _declare(
    "position of a leaning line",
    "leaning",
    12,
    OF_LINE,
    [*_OF_LEANING, f.LENGTH, f.ROOM, f.EDGE_SIDES, f.LEANING],
    [*_OF_POSITIONS, f.NEAREST],
)
REACH = _declare(
    "reach of a leaning line",
    "leaning",
    24,
    OF_LINE,
    _OF_LEANING,
    [f.LENGTH, f.AHEAD, f.LAST_CELL, f.NEXT_CELL, f.SPANS, f.CLEARANCE, f.JOG],
)
CUTTING = _declare("cutting a line back", "leaning", 1, OF_WORK, [f.LINES, f.DONE])
CUT_END = _declare("end that is cut back", "leaning", 1, OF_WORK, [f.DONE], [f.LENGTH])

USUAL_WIDTH = _declare("usual width of lines", "widths", 1, OF_WORK, [f.ASPECT, f.LINES])
_OF_WIDTHS = [f.LINES, f.AXIS, f.AFTER, f.DONE, f.CHANGES, f.LENGTH, f.ROOM]
NEW_WIDTH = _declare("change of width", "widths", 24, OF_LINE, _OF_WIDTHS, [f.STEP, f.CLEARANCE])
WIDTH = _declare("width of a line", "widths", 24, OF_LINE, _OF_WIDTHS, [f.STEP, f.CLEARANCE])

AREA_COUNT = _declare(
    "number of areas", "color counts", 5, OF_WORK, [f.LINES, f.CELLS, f.COLOR, f.DONE], [f.COLORED_PART, f.EXCESS]
)

_OF_AREAS = [f.CELLS, f.ROLE, f.DONE, f.TO_COME]
FORM = _declare("whole cell or block", "colors", 12, OF_AREA, [*_OF_AREAS, f.CHANGES, f.SPARE, f.SIZE])
COLORED_CELL = _declare(
    "cell of an area",
    "colors",
    12,
    OF_AREA,
    _OF_AREAS,
    [
        *(f.BREADTH, f.LENGTH, f.SIZE, f.SHAPE, f.MIDDLE_X, f.MIDDLE_Y, f.EDGES, f.NEW_EDGES),
        *(f.NEIGHBORS, f.OF_LAST, f.APART_X, f.APART_Y, f.APART, f.OUTWARD, f.RANK, f.SPARE),
    ],
)
GROWING = _declare("growth of any area", "colors", 1, OF_WORK, [f.SPARE])
GROWTH = _declare(
    "growth of an area",
    "colors",
    12,
    OF_AREA,
    [*_OF_AREAS, f.CHANGES, f.STEP, f.SPARE],
    [f.SIZE, f.SHAPE, f.DEPTH, f.AHEAD],
)
PRIMARY = _declare(
    "colour of an area",
    "colors",
    12,
    OF_AREA,
    [f.SIZE, f.MIDDLE_X, f.MIDDLE_Y, f.LAST_COLOR],
    [f.TOUCHING],
)

BLOCK_CELL = _declare(
    "cell of a block", "blocks", 8, OF_AREA, _OF_AREAS, [*_OF_CUT_CELLS, f.SEAMS, f.NEIGHBORS, f.SPARE]
)
FLUSH = _declare("side of a block", "blocks", 8, OF_AREA, [*_OF_AREAS, f.SEAMS, f.BREADTH, f.SPARE])
THICKNESS = _declare("thickness of a block", "blocks", 8, OF_AREA, [*_OF_AREAS, f.FLUSH], [f.BREADTH])
BLOCK_POSITION = _declare("position of a block", "blocks", 8, OF_AREA, _OF_AREAS)

GAPS = _declare("gaps at the edge", "gaps", 1, OF_WORK, [f.LINES])
GAP = _declare("gap at a line's end", "gaps", 16, OF_END, [f.AXIS, f.CHANGES, f.UNCHANGED, f.BETWEEN, f.ROOM])
GAP_SIZE = _declare("size of a gap", "gaps", 8, OF_END, [f.AXIS, f.CHANGES, f.ROOM], [f.STEP])
FILL = _declare("colour in a gap", "gaps", 4, OF_END, [], [f.COLOR])

SLOTS = sum(map(len, STAGES.values()))

# The finish has a walk and slots of its own, which come after all the others.
FINISHING: list[Choice] = []


def _of_finish(name: str, slots: int, context: Sequence[Feature] = (), of_options: Sequence[Feature] = ()) -> Choice:
    FINISHING.append(Choice(len(CHOICES), sum(each.slots for each in FINISHING), slots, OF_FINISH))
    CHOICES[name] = Description(FINISHING[-1], context, (f.OPTION, *of_options))
    return FINISHING[-1]


COLORED_LINES = _of_finish("coloured lines", 1, [f.CELLS])
DASHES = _of_finish("dashes", 1)
LINE_COLOR = _of_finish("colour of a line", 24, [f.DONE, f.LAST_SPACE], [f.COLORED_PART, f.TOUCHING])
OVER = _of_finish("line on top", 8, [f.COLOR, f.LAST_COLOR, f.AFTER])
JUNCTION_COLOR = _of_finish("colour of a junction", 8, [f.LAST_COLOR])
DASH_COLOR = _of_finish("colour of a dash", 8, [f.LAST_COLOR, f.DONE, f.TO_COME])
DASH_LENGTH = _of_finish("length of a dash", 8, [f.COLOR], [f.SPARE])
INSETS = _of_finish("insets", 1)
BAR = _of_finish("bar in a cell", 8, [f.OUTWARD], [f.BREADTH, f.LENGTH])
BAR_THICKNESS = _of_finish("thickness of a bar", 4, [], [f.SPARE])
BAR_POSITION = _of_finish("position of a bar", 4, [], [f.SPARE])
BAND_COLOR = _of_finish("colour of a band", 4, [f.LAST_COLOR, f.TO_COME])
BAND_LENGTH = _of_finish("length of a band", 4, [f.COLOR], [f.SPARE])
CORE = _of_finish("core of a band", 4, [f.COLOR], [f.TOUCHING])

FINISHING_SLOTS = sum(each.slots for each in FINISHING)
