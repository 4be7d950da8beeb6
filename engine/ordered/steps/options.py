"""What the numbers of some choices' options mean, to the steps and to the guide alike."""

import numpy as np

from stijl.grammar.words import BLACK, BLUE, GRAY, RED, YELLOW

INSIDE, NEAR_EDGE, FAR_EDGE = range(3)  # where a leaning line lies
FLOATING, FLUSH_NEAR, FLUSH_FAR = range(3)  # where a block lies in its cell
STAY = 4  # in growth, after the four sides
COUNTED_COLORS = np.array([RED, BLUE, YELLOW, BLACK, GRAY])  # the items of the number of areas

WIDTH_STEP = 0.1  # the log of the ratio of one width to the next
NARROWER, WIDER = 9, 11  # steps by which a line's width may differ from the work's usual one
