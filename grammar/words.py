"""The small closed vocabularies of the grammar, as the integers that arrays store."""

COLORS = ("white", "gray", "red", "yellow", "blue", "black")
WHITE, GRAY, RED, YELLOW, BLUE, BLACK = range(6)
PRIMARIES = (RED, YELLOW, BLUE)

# An axis is also the direction of the lines on its grid points: a vertical line stands on an x grid point.
DIRECTIONS = ("vertical", "horizontal")
X, Y = VERTICAL, HORIZONTAL = 0, 1
EDGES = (("left", "right"), ("top", "bottom"))

# Which neighbouring colour fills a gap: both, meeting in its middle; the one left or above; the one right or below.
FILLS = ("both", "before", "after")
FILL_BOTH, FILL_BEFORE, FILL_AFTER = range(3)

NO_SHADE = -1  # any other shade is 0xRRGGBB
MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": 25.4}
MAX_GAP = 0.06  # of the side that the line runs along
