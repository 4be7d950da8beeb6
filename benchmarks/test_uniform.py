import itertools

import pycmsgen
import pytest

import stijl
from stijl.grammar.junctions import ARMS, LEGAL_JUNCTIONS

PEER_SAMPLES = 5000


def grid_sketch(vertical, horizontal):
    lines = [f"vertical at {100 * i + 100} segments ?" for i in range(vertical)]
    lines += [f"horizontal at {100 * i + 100} segments ?" for i in range(horizontal)]
    canvas = f"canvas {100 * vertical + 100} x {100 * horizontal + 100}"
    return stijl.parse("\n".join(["sketch {", canvas, "only", *lines, "}"]))


def peer_for(vertical, horizontal):
    """The same grid as clauses: no junction has an illegal pattern, and every grid line is used."""
    solver, numbers = pycmsgen.Solver(seed=1), itertools.count(1)
    downs = [[next(numbers) for _ in range(horizontal + 1)] for _ in range(vertical)]
    acrosses = [[next(numbers) for _ in range(vertical + 1)] for _ in range(horizontal)]
    for line in downs + acrosses:
        solver.add_clause(line)
    for x, y, pattern in itertools.product(range(vertical), range(horizontal), range(16)):
        if not LEGAL_JUNCTIONS[pattern]:
            segments = *downs[x][y : y + 2], *acrosses[y][x : x + 2]
            solver.add_clause([-on if pattern & arm else on for arm, on in zip(ARMS, segments, strict=True)])

    def pycmsgen_patterns():
        for _ in range(PEER_SAMPLES):
            solver.solve()
            solver.get_model()
        return PEER_SAMPLES

    return pycmsgen_patterns


@pytest.mark.parametrize(("vertical", "horizontal", "works"), [(4, 5, 500_000), (10, 12, 200_000)])
def test_uniform_patterns(versus, vertical, horizontal, works):
    sketch = grid_sketch(vertical, horizontal)
    versus(
        f"uniform patterns, {vertical} x {horizontal}, one core",
        lambda: stijl.generate(sketch, n=works, style="uniform", seed=1, jobs=1),
        works,
        target=10,
        peer=peer_for(vertical, horizontal),
    )
