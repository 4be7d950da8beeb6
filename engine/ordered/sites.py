"""Where the grammar makes a choice, and what each choice looks at.

A site is one sort of choice, with its own tape slots. An option's odds are a product of one entry from each of the
site's factors, which are small tables. A style gives every kind of work its own entries.
"""

from math import prod
from typing import NamedTuple

from stijl.engine.sampler import MAX_AREAS, MAX_LINES


class Site(NamedTuple):
    first: int
    slots: int


class Steps(NamedTuple):
    """A side of a table whose neighbouring entries are alike, over about `reach` steps. A bare number is categories."""

    size: int
    reach: float


class Layout(NamedTuple):
    site: Site
    sides: tuple[int | Steps, ...]
    entries: slice

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(size_of, self.sides))


STAGES: dict[str, range] = {}
LAYOUTS: dict[str, Layout] = {}
_sites: list[Site] = []


def size_of(side: int | Steps) -> int:
    return side if isinstance(side, int) else side.size


def _site(stage: str, slots: int) -> Site:
    first = sum(site.slots for site in _sites)
    STAGES[stage] = range(STAGES[stage].start if stage in STAGES else first, first + slots)
    _sites.append(Site(first, slots))
    return _sites[-1]


def _factor(name: str, *sides: int | Steps) -> str:
    """Declare a factor of the site declared last."""
    first = max((layout.entries.stop for layout in LAYOUTS.values()), default=0)
    LAYOUTS[name] = Layout(_sites[-1], sides, slice(first, first + prod(map(size_of, sides))))
    return name


PARTS = 24  # a position is one of so many parts of the room that there is, and then a place within the part
GAP_PARTS = 12
PLACES = 32  # along a side of the canvas
NARROWER, WIDER = 9, 11  # steps by which a line's width may differ from the work's usual one
WIDTHS = NARROWER + 1 + WIDER
EDGE_SETS = 16  # which of the four canvas edges a cell lies on
PLACINGS = 4  # a cell lies on no edge, on one, in a corner, or on more
ROLES = 4  # an area is the first primary, a later one, black or gray

_LINES, _AREAS = Steps(MAX_LINES + 1, 1.0), Steps(MAX_AREAS + 1, 0.8)
_PARTS, _WIDTHS = Steps(PARTS, 1.5), Steps(WIDTHS, 1.5)
_FINE_SIZE, _SIZE, _COARSE_SIZE = Steps(20, 1.3), Steps(10, 1.0), Steps(6, 1.0)
_SQUARENESS, _SHAPE, _PLACE = Steps(21, 1.2), Steps(13, 1.0), Steps(PLACES, 1.6)

KIND = _site("kind", 1)

SQUARE = _site("canvas", 1)
SQUARE_CANVAS = _factor("square canvas", 1, 2)
ASPECT = _site("canvas", 1)
ASPECT_PART = _factor("aspect", 1, Steps(PARTS, 1.0))
SIDE = _site("canvas", 1)
SIDE_PART = _factor("shorter side", 1, Steps(PARTS, 2.0))

LINE_COUNT = _site("counts", 2)
LINES = _factor("lines", 2, _LINES)
LINES_BEYOND_VERTICAL = _factor("horizontal less vertical lines, by aspect", 3, Steps(17, 1.2))
SPANNING_COUNT = _site("counts", 2)
SPANNING = _factor("spanning lines", 2, Steps(12, 0.8))
LEANING = _factor("leaning lines", 2, Steps(12, 0.8))
SPANNING_BEYOND_VERTICAL = _factor("spanning horizontal less vertical lines", 2, Steps(11, 1.0))
LEANING_BEYOND_VERTICAL = _factor("leaning horizontal less vertical lines", 2, Steps(11, 1.0))

PINNED_COLOR = _site("completion", 4)
MENDING = _site("completion", 6)
OPEN_END = _site("completion", 8)
STRIP = _site("completion", 4)

SPANNING_POSITION = _site("spanning", 16)
SPANNING_PLACE = _factor("spanning place, by turn and axis", 4, 2, _PLACE)
SPANNING_SPACE = _factor("space before a spanning line, by turn and axis", 2, 2, _FINE_SIZE)
SPANNING_RHYTHM = _factor("space against the last space", Steps(5, 1.0), Steps(10, 1.0))
SPANNING_SQUARE = _factor("squareness between spanning lines", 2, _SQUARENESS)
SPANNING_CORNER = _factor("squareness in a corner", 4, _SQUARENESS)
SPANNING_CROSS = _factor("horizontal place, by the first vertical's", 3, Steps(8, 1.0), Steps(16, 1.2))
SPANNING_LEANERS = _factor("spanning place, by leaning lines", 2, Steps(5, 1.0), Steps(16, 1.2))

LEANING_CELL = _site("leaning", 12)
SPLIT_LENGTH = _factor("split cell's length, by edges at the ends and beside", 3, 3, _SIZE)
SPLIT_SIZE = _factor("split cell's breadth and length, by axis", 2, Steps(8, 1.0), Steps(8, 1.0))
SPLIT_PLACE = _factor("split cell's place, by axis", 2, Steps(5, 0.8), Steps(5, 0.8))
SPLIT_SEQUEL = _factor("split cell against the last line, by axis", 2, 2, 4)
SPLIT_SHORTER = _factor("split cell's length against the last line's", 2, Steps(9, 1.0))
SPLIT_LARGEST = _factor("split cell against the largest, by shape", Steps(5, 0.7), Steps(13, 1.0))
SPLIT_EDGES = _factor("split cell's edges, by lines to come", 3, 2, EDGE_SETS)
SPLIT_DEEP = _factor("split cell's order, by axis", 2, Steps(4, 0.6), Steps(4, 0.6))
ALONG_EDGE = _site("leaning", 4)
ALONG_EDGE_SIDE = _factor("line along the edge", 2, 3)
LEANING_POSITION = _site("leaning", 12)
LEANING_PART = _factor("leaning part, by axis and edges beside", 2, 4, _PARTS)
LEANING_PLACE = _factor("leaning place", 2, _PLACE)
LEANING_SPACE = _factor("space beside a leaning line, by edge and length", 2, Steps(4, 1.0), _FINE_SIZE)
LEANING_EDGES = _factor("leaning part, by axis and edges", 2, EDGE_SETS, Steps(12, 1.0))
LEANING_SHAPE = _factor("leaning part, by axis and shape", 2, Steps(7, 1.0), Steps(12, 1.0))
LEANING_SQUARE = _factor("squareness of the larger part, by size", Steps(5, 1.0), _SQUARENESS)
REACH = _site("leaning", 24)
REACH_CROSSED = _factor("lines crossed, by axis and edge reached", 2, 2, Steps(5, 0.8))
REACH_LENGTH = _factor("length reached", 2, _SIZE)
REACH_LAST = _factor("last cell crossed, by edge reached", 2, _SIZE)
REACH_NEXT = _factor("cell stopped short of, by its edge", 3, _SIZE)
CUTTING = _site("leaning", 1)
CUTTING_MORE = _factor("cutting back, by cuts so far", 3, 2)
CUT_END = _site("leaning", 1)
CUT_LENGTH = _factor("length cut off", 1, _SIZE)

USUAL_WIDTH = _site("widths", 1)
USUAL_WIDTH_PART = _factor("usual width", 1, Steps(PARTS, 1.3))
USUAL_WIDTH_BY_LINES = _factor("usual width, by lines", Steps(6, 1.5), Steps(PARTS, 3.0))
NEW_WIDTH = _site("widths", 24)
NEW_WIDTH_AFTER = _factor("new width, by axis and the line before", 2, 4, 2)
NEW_WIDTH_SO_FAR = _factor("new width, by changes and lines so far", 3, Steps(6, 1.5), 2)
NEW_WIDTH_LENGTH = _factor("new width, by length", 2, _COARSE_SIZE, 2)
NEW_WIDTH_ROOM = _factor("new width, by room", 1, Steps(4, 1.0), 2)
WIDTH = _site("widths", 24)
WIDTH_BY_LENGTH = _factor("width, by axis and length", 2, Steps(4, 1.0), _WIDTHS)
WIDTH_ROOM = _factor("width, by room", Steps(4, 1.0), Steps(WIDTHS, 3.0))

AREA_COUNT = _site("color counts", 5)
AREAS = _factor("areas", 5, _AREAS)
AREAS_SO_FAR = _factor("areas, by those of other colours", 5, Steps(6, 1.0), Steps(5, 0.8))
AREAS_OF_CELLS = _factor("areas in all, against cells", 5, Steps(12, 1.5))

FORM = _site("colors", 12)
FORM_ROLE = _factor("block, by role and blocks so far", ROLES, 3, 2)
FORM_TURN = _factor("block, by areas so far and to come", Steps(5, 1.0), Steps(5, 1.0), 2)
COLORED_CELL = _site("colors", 12)
COLORED_EDGES = _factor("coloured edges, by role", ROLES, EDGE_SETS)
COLORED_SIDES = _factor("coloured width and height, by contact", PLACINGS, Steps(8, 1.0), Steps(8, 1.0))
COLORED_NEIGHBORS = _factor("coloured neighbours, by role", ROLES, 5)
COLORED_SMALLER = _factor("coloured size against the last, by areas to come", 3, Steps(12, 1.0))
COLORED_APART = _factor("coloured distance from the last, by role", ROLES, Steps(5, 1.0), Steps(5, 1.0))
COLORED_PLACE = _factor("coloured place, by role and areas to come", 2 * ROLES, Steps(5, 0.8), Steps(5, 0.8))
COLORED_NEW = _factor("coloured edges not yet coloured", ROLES, EDGE_SETS)
COLORED_SIZE = _factor("coloured size, by role and areas to come", ROLES, Steps(4, 1.0), Steps(14, 1.0))
GROWING = _site("colors", 1)
GROWING_AT_ALL = _factor("growth at all, by cells to spare", 1, Steps(8, 1.5), 2)
GROWTH = _site("colors", 12)
GROWTH_SO_FAR = _factor("growth, by role or block and steps so far", ROLES + 1, 3, 2)
GROWTH_TURN = _factor("growth, by areas so far and those grown", 2, Steps(4, 1.0), 2)
GROWTH_SIDE = _factor("growth's side, by edge reached", 2, 5)
GROWTH_DEPTH = _factor("growth's depth", 2, _SIZE)
GROWTH_SIZE = _factor("size grown to, by role or block", ROLES + 1, Steps(14, 1.0))
GROWTH_SHAPE = _factor("shape grown to", 2, _SHAPE)
COLOR = _site("colors", 12)
COLOR_SIZE = _factor("primary, by size", 3, Steps(14, 2.0))
COLOR_PLACE = _factor("primary, by place", 3, Steps(3, 0.8), Steps(3, 0.8))
COLOR_AFTER = _factor("primary, by the one before", 4, 3)
COLOR_TOUCHING = _factor("primary beside its own colour", 1, 2)

BLOCK_CELL = _site("blocks", 8)
BLOCK_EDGES = _factor("block cell's edges, by axis", 2, EDGE_SETS)
BLOCK_SIZE = _factor("block cell's breadth and length, by edges at the ends", 3, Steps(8, 1.0), Steps(8, 1.0))
BLOCK_NEIGHBORS = _factor("block cell's neighbours", 2, 5)
FLUSH = _site("blocks", 8)
FLUSH_SIDE = _factor("block against a side", 4, 3)
THICKNESS = _site("blocks", 8)
THICKNESS_SIZE = _factor("block's thickness", 2, _FINE_SIZE)
THICKNESS_PART = _factor("block's part of its cell", 2, Steps(PARTS, 3.0))
BLOCK_POSITION = _site("blocks", 8)
BLOCK_PART = _factor("block's place in its cell", 1, Steps(PARTS, 3.0))

GAPS = _site("gaps", 1)
GAPS_AT_ALL = _factor("gaps at all", 1, 2)
GAP = _site("gaps", 16)
GAP_SO_FAR = _factor("gap, by gaps and full ends so far", Steps(4, 1.0), Steps(4, 1.0), 2)
GAP_BETWEEN = _factor("gap, by axis and colours beside", 2, 4, 2)
GAP_ROOM = _factor("gap, by room", 1, _COARSE_SIZE, 2)
GAP_SIZE = _site("gaps", 8)
GAP_PART = _factor("gap's size", 1, Steps(GAP_PARTS, 1.5))
GAP_LIKE_LAST = _factor("gap's size against the last", 2, Steps(9, 1.5))
FILL = _site("gaps", 4)
FILL_COLOR = _factor("colour that fills a gap", 1, 7)

SLOTS = sum(site.slots for site in _sites)
ENTRIES = max(layout.entries.stop for layout in LAYOUTS.values())
