"""The junction rule, stated once, and solved into the table that the checker and the samplers consult.

A junction is where an inner x and an inner y grid point cross. Its four arms are the segments that meet there,
each on where a line or seam covers it. A pattern is the sum of the arms that are on.
"""

import numpy as np
from constraint import Problem

from stijl.grammar.geometry import Bools

ARMS = UP, DOWN, LEFT, RIGHT = 1, 2, 4, 8


def ends_are_held(up: bool, down: bool, left: bool, right: bool) -> bool:
    """Whatever ends at a junction ends on something that runs through it."""
    return (up == down or (left and right)) and (left == right or (up and down))


def _solve_patterns() -> Bools:
    problem = Problem()
    problem.addVariables(ARMS, [False, True])
    problem.addConstraint(ends_are_held, ARMS)
    legal = np.zeros(16, np.bool_)
    legal[[sum(arm for arm, on in solution.items() if on) for solution in problem.getSolutions()]] = True
    return legal


LEGAL_JUNCTIONS = _solve_patterns()
