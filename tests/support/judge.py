"""Works and styles for the tests of measures and of the judge."""

import functools
from dataclasses import replace

import numpy as np

import stijl
from stijl.engine.judge.fitting import faux_works, fit_judge
from stijl.grammar.batch import Batch
from stijl.grammar.info import Info

LATE_STUDY = """
composition "Late study" {
  id study
  year 1939
  canvas 600 x 660
  vertical   a at 50  width 12 from top to q
  vertical   b at 140 width 14
  vertical   c at 420 width 16
  vertical   d at 560 width 12
  horizontal p at 90  width 14
  horizontal q at 250 width 18
  horizontal r at 600 width 10 from b to right
  red    from left to b, top to q
  yellow from d to right, top to q
  blue   from c to right, r to bottom
}
"""

EVEN_GRID = """
composition "Even grid" {
  canvas 600 x 600
  vertical a at 150
  vertical b at 300
  vertical c at 450
  horizontal p at 150
  horizontal q at 300
  horizontal r at 450
  red from a to b, p to q
  red from b to c, q to r
  blue from b to c, p to q
  yellow from a to b, q to r
  black from left to a, top to p
}
"""


def paper_works(count, seed):
    return faux_works(stijl.load_style("paper").sampler(), count, seed)


def cell_counts(works):
    return stijl.describe(works, "count(cells)", only=True)["count(cells)"]


def tall(works):
    return works.geometry.canvas[:, 0] < 0.92 * works.geometry.canvas[:, 1]


@functools.cache
def invented_painter():
    """Works of the paper's model by a painter with a known habit and career.

    Every canvas is tall, and works have more cells as the years go by.
    """
    works = paper_works(400, seed=5)
    works = works[tall(works)][:80]
    years = 1900 + np.argsort(np.argsort(cell_counts(works), kind="stable")) // 4
    return Batch.of(works.geometry, [Info(f"w{i}", year=int(year)) for i, year in enumerate(years)])


@functools.cache
def invented_style():
    paper, works = stijl.load_style("paper"), invented_painter()
    return replace(paper, name="invented", judge=fit_judge(works, paper.sampler(), np.arange(len(works))))
