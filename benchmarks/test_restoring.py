"""How often a hidden corner of a painting is restored, by a style that never saw it; and the time of a report."""

import time

import numpy as np

import stijl
from stijl.engine.judge.realism import halves
from stijl.engine.restoring.coloring import Coloring
from stijl.engine.restoring.layouts import Layouts
from stijl.engine.restoring.visible import Visible

from support.mistakes import mistakes
from support.photographs import SETTINGS, photographed

CORNERS = [(x, y, x + 0.4, y + 0.4) for y in (0, 0.6) for x in (0, 0.6)]


def carried_on(sketch):
    """Each line runs on to the edge, each colour fills its cell, and a cell that is wholly hidden is white."""
    visible = Visible(sketch)
    layouts = Layouts(visible)
    coloring, layout = Coloring(visible, layouts), layouts.carried_on()[0]
    coloring.divide([layout])
    return coloring.works([coloring.dabbed(layout, ())])[0]


def restorations():
    """For each corner of each held-out painting: it, its lines carried on, and its ten likeliest completions."""
    real = stijl.datasets.paintings(stijl.load_style().about["ids"])
    is_fitted = halves(stijl.datasets.groups(real), 1)  # the search was developed on the other split's held-out half
    style = stijl.fit(real[is_fitted])
    for painting in real[~is_fitted]:
        for sketch in (stijl.vary(painting, hide=corner) for corner in CORNERS):
            yield painting, carried_on(sketch), stijl.generate(sketch, best=10, style=style)


def test_hidden_corners(note):
    rows = []
    for painting, simple, best in restorations():
        right, chances = [not mistakes(painting, work) for work in best], [float(w.info.meta["chance"]) for w in best]
        rows.append((not mistakes(painting, simple), right[0], any(right), chances[0], sum(chances)))
    simple, first, of_ten, *chances = np.mean(rows, axis=0)
    note(f"{len(rows)} corners: carried on {simple:.0%}, first {first:.0%}, one of ten {of_ten:.0%}")
    note("  the chances given: first {:.0%}, one of ten {:.0%}".format(*chances))
    assert first >= simple and of_ten >= simple + 0.2


def test_a_report_of_100_photographs(note, tmp_path):
    for number, work in enumerate(stijl.generate(n=100, seed=1)):
        (tmp_path / f"{number}.jpg").write_bytes(photographed(work, number, SETTINGS[number % len(SETTINGS)]))
    stijl.report(tmp_path / "0.jpg")
    began = time.process_time()
    stijl.report(tmp_path, page := tmp_path / "report.html", jobs=1)
    note(f"a report of 100 photographs: {time.process_time() - began:.1f} s of CPU, {page.stat().st_size / 1e6:.1f} MB")
