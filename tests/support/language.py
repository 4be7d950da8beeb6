"""Texts and arbitrary works, legal or not, for the tests of the language."""

import re

from hypothesis import strategies as st

import stijl
from stijl.grammar.batch import Composition, Crossing, Paint, Piece
from stijl.grammar.info import GridPoint, Info
from stijl.grammar.words import COLORS

EXAMPLE = """\
# A test card
composition "Card" {
  year 1939
  canvas 500 x 600

  vertical   a at 10% width 11 from top to q  # the short one
  vertical   b at 111 width 15
  vertical   c at 381
  horizontal q at 216 width 14
  horizontal r at 551 width 11 from b to right

  red  from left to b, top to q  # two cells
  blue from c to right, r to bottom
}
"""

SKETCH = """\
sketch "Red corner" {
  style classic
  canvas 600 x 400..800 step 100 mm
  vertical   a at 25%..40%
  horizontal p at ?
  horizontal q at p + 20..40 width 1 cm from ? to right gap 5 fill above
  red|blue clear from left to a, top to p

  require count(lines where width > 2% and not edge) <= 7 or -a < abs(p - q) / 2
  prefer  3: count(yellow where touches(primary)) == 1
}
"""

LADDER = """\
composition "Ladder" {
  canvas 600 x 600
  let step = bottom / 6  # between rungs
  vertical a at 100
  vertical b at right - a
  vertical m at (a + b) / 2
  for i in 1..5 {  # rungs
    horizontal at i * step from a to b
  }
}
"""

QUILT = """\
sketch "Quilt" {
  canvas 12 * module x 600 mm
  let module = 50
  let n      = 2
  grid module x 10%
  symmetric h
  white clear framed from center - module to center + module, -(-2 * module) to bottom
  for i in 1..n {
    vertical v at i * 100 - 10..i * 100 + 10
    for y in 10%..30% step 20% {
      red|blue from left to v, y to y + 5%
    }
    require v > i and meta(owner) != "Tate #1" and year < 1940
  }
}
"""

_positions = st.sampled_from([0.0, 100.0, 20.0, 35.5, 1 / 3, 80.0, -4.0, 1e-7, 130.0])
_sizes = st.sampled_from([0.0, 0.0, 2.0, 0.1 + 0.2, -1.0])
_axes, _fills, _shades = st.integers(0, 1), st.sampled_from([0, 0, 0, 1, 2]), st.integers(0, 0xFFFFFF)
_texts = st.text(st.characters(codec="utf-8") | st.sampled_from("\"\\#{}' \n“u"), max_size=6)
_years = st.none() | st.integers(-5, 2100)
_points = st.builds(GridPoint, _axes, _positions)

_infos = st.builds(
    Info,
    **dict.fromkeys(("id", "title", "state", "parent", "change"), _texts),
    year=_years,
    finished=_years,
    unit=st.sampled_from(["", "mm", "in"]),
    palette=st.dictionaries(st.sampled_from([*COLORS, "lines"]), _shades, max_size=2),
    meta=st.dictionaries(_texts | st.just("index"), _texts, max_size=2),
    names=st.dictionaries(st.sampled_from(["x1", "y2", "x1_", "x", "to", "at", "LEFT", "é", "a b", "red"]), _points),
    source=st.none(),
    comments=st.none(),
)
_colors, _any_shades = st.integers(0, 5), st.just(-1) | _shades
_stretches = _axes, *[_positions] * 3, *[_sizes] * 3, _fills, _fills
_paints = st.lists(st.builds(Paint, _colors, *[_positions] * 4, _any_shades), max_size=4)


@st.composite
def _works(draw, is_plain):
    tones = (st.just(5), st.just(-1)) if is_plain else (_colors, _any_shades)
    pieces = draw(st.lists(st.builds(Piece, *_stretches, *tones), max_size=12))
    canvas, points = draw(st.sampled_from([(100.0, 80.0), (130.0, 35.5)])), draw(st.lists(_points, max_size=3))
    overs = [
        Crossing(p.at, y) for p in pieces if not (is_plain or p.axis) for y in draw(st.lists(_positions, max_size=2))
    ]
    parts = {} if is_plain else {"lozenge": draw(st.booleans()), "insets": draw(_paints), "overs": overs}
    return Composition.build(canvas, pieces, draw(_paints), draw(_infos), points, **parts)


works = _works(True) | _works(False)


def composition(*statements):
    return "\n".join(["composition {", "canvas 100 x 200", *statements, "}"])


def sketch(*statements):
    return "\n".join(["sketch {", "canvas 100 x 200", *statements, "}"])


def mutated(chance):
    texts = [EXAMPLE, SKETCH, LADDER, QUILT]
    words = re.findall(r"\w+|\W", chance.choice(texts))
    spare = re.findall(r"\w+|\W", "".join(texts) + "\\'“”…−İıſ²٣\x0c\x1c\x85\u200b\ud800 1e999 0 id meta any backwards")
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(words))
        words[at : at + chance.randint(0, 2)] = chance.choices(spare, k=chance.randint(0, 2))
    return "".join(words)


def meaning(found):
    """All of a sketch but its text and where things stand in it."""
    if isinstance(found, stijl.Batch):
        return found
    pins = [pin._replace(place=None) for pin in (*found.points, *found.lines, *found.colors)]
    settings = found.info, found.style, found.canvas, found.line_width, found.only, found.grid, found.mirrors
    return pins, settings, [(rule.condition, rule.factor) for rule in found.rules]


def survives_formatting(text):
    """False for a text that is refused."""
    try:
        before = stijl.parse(text)
    except stijl.StijlError:
        return False
    formatted = stijl.format_source(text)
    assert stijl.format_source(formatted) == formatted, text
    assert meaning(stijl.parse(formatted)) == meaning(before), text
    return True
