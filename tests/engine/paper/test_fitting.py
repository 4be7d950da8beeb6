import numpy as np
import pytest

import stijl
from stijl.engine.paper.fitting import fit, fit_segments, summary
from stijl.grammar.errors import StijlError
from stijl.grammar.legality import is_legal

from support.paper import SHIPPED, fates, faux

TABLE_1 = {
    "bandwidth": "0.07",
    "λh": "6.38",
    "λd": "1.64",
    "αv": "1.80",
    "αh": "1.61",
    "present": "9.61",
    "deleted": "4.36",
    "invisible": "0.37",
    "white": ".754",
    "red": ".085",
    "yellow": ".062",
    "blue": ".065",
    "black": ".034",
}


def test_table_1_to_its_printed_precision_and_the_shipped_style(data):
    ours = dict(summary(fit(stijl.datasets.paper()[:45])))
    for name, printed in TABLE_1.items():
        assert round(ours[name], len(printed.split(".")[1])) == float(printed), name
    assert ours == pytest.approx(dict(summary(SHIPPED)), rel=1e-3)


def test_planted_parameters_are_recovered():
    planted = {
        "horizontal_rate": 12,
        "difference_rate": 0.8,
        "spacing": {"vertical": 6, "horizontal": 12},
        "segments": fates(1, 0, 0),
        "median_widths": {"vertical": 0.004, "horizontal": 0.006},
        "width_spread_of_works": 0.2,
        "width_spread_of_lines": 0.1,
    }
    found, expected = (dict(summary(parameters)) for parameters in (fit(faux(1500, **planted)), SHIPPED | planted))
    for name in found.keys() - {"bandwidth", "present"}:
        assert found[name] == pytest.approx(expected[name], rel=0.08), name


def test_the_dirichlet_compound_is_recovered():
    random = np.random.default_rng(0)
    counts = random.multinomial(80, random.dirichlet([5, 2, 0.4], 4000))
    assert fit_segments(counts) == pytest.approx([5, 2, 0.4], rel=0.06)


def test_copies_of_one_work_still_give_a_style_that_works():
    assert is_legal(faux(200, **fit(faux(1)[[0, 0, 0]]))).all()


def test_one_work_is_too_few():
    with pytest.raises(StijlError, match="at least 2 works"):
        fit(faux(1))
