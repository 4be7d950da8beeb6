import pytest

import stijl


@pytest.mark.parametrize(("filtered", "works", "target"), [(False, 100_000, 15), (True, 20_000, 2)])
def test_default_style(versus, filtered, works, target):
    label = f"default style, {'filtered' if filtered else 'unfiltered'}"
    versus(label, lambda: stijl.generate(n=works, seed=1, filter=filtered, jobs=1), works, target)
