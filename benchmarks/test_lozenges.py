"""The measures of lozenges, against counts of the pixels of their pictures."""

import numpy as np

import stijl
from stijl.grammar.ink import LINE
from stijl.grammar.words import COLORS
from stijl.render.arrays import PADDING_CLASS

SKETCH = "sketch {\ncanvas 1000 x 1000 lozenge\n}"
WORKS, SIDE = 100, 2000


def test_measures_agree_with_pixels(note):
    works = stijl.generate(SKETCH, WORKS, seed=7, filter=False)
    inks = {**{f"visible({name})": color for color, name in enumerate(COLORS)}, "visible(lines)": LINE}
    measured, misses = stijl.describe(works, list(inks), only=True), []
    for i, work in enumerate(works):
        counts = np.bincount(stijl.to_arrays(work, SIDE, masks=True, jobs=1).colors.ravel(), minlength=PADDING_CLASS)
        misses += [abs(measured[name][i] - counts[ink] / counts[:PADDING_CLASS].sum()) for name, ink in inks.items()]
    note(f"{WORKS} lozenges at {SIDE} px: off by {np.mean(misses):.3%} of the canvas, {max(misses):.3%} at most")
    assert max(misses) < 0.005
