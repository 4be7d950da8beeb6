"""How the levels of a design differ: in what was matched, and in what was left free."""

from typing import Any

import numpy as np

from stijl.api.describing import Columns, expression_for, point_names
from stijl.api.files import Works
from stijl.api.rules import StyleLike
from stijl.engine.designs.matching import differences
from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.measures.table import STANDARD
from stijl.engine.measures.wholes import SYSTEMS
from stijl.engine.style import DEFAULT_STYLE, load_style
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats
from stijl.grammar.measures import OneOrMore, by_name, each_asked

NOTABLE = 0.5  # standard deviations; among 40 sets, chance alone seldom parts three levels so far
VARIED, MATCHED, FREE = "varied", "matched", "free"
FIXED_COLUMNS = ("measure", "role", "difference", "equal_in_sets")


class LevelComparison(dict[str, Any]):
    """Columns with a row for each measure. Printing shows those that were named, and the free ones that differ most."""

    def __str__(self) -> str:
        levels = [name for name in self if name not in FIXED_COLUMNS]
        is_shown = (self["role"] != FREE) | (self["difference"] >= NOTABLE)
        width = max(map(len, self["measure"][is_shown]), default=0)
        numbers = "".join(f"{f'level {number}':>10}" for number in range(1, len(levels) + 1))
        lines = [f"level {number}: {level}" for number, level in enumerate(levels, 1)]
        lines += ["", f"{'means':<{width + 9}}{numbers}  difference"]
        for row in np.flatnonzero(is_shown):
            means = "".join(f"{self[level][row]:>10.3g}" for level in levels)
            apart = "too few to say" if np.isnan(self["difference"][row]) else f"{self['difference'][row]:.2f} SD"
            apart = "equal in every set" if self["equal_in_sets"][row] else apart
            lines.append(f"{self['role'][row]:<9}{self['measure'][row]:<{width}}{means}  {apart}")
        if alike := np.sum(self["difference"][~is_shown] < NOTABLE):
            lines.append(f"{alike} other standard measures differ by less than {NOTABLE} SD.")
        if FREE in self["role"][is_shown]:
            lines.append("A free measure that is listed may be a confound: match it too.")
        return "\n".join(lines)


def compare_levels(
    works: Works, match: OneOrMore = (), varied: OneOrMore = (), style: StyleLike = DEFAULT_STYLE
) -> Columns:
    """How the works of each `meta level` differ: in the `varied` measures, those to `match`, and the standard ones.

    A row has the `measure`, its `role`, its mean at each level, the `difference` between the highest and the lowest
    mean in pooled standard deviations, and whether it is `equal_in_sets`. Free measures come last, by difference.
    """
    batch = Batch.join(works)
    levels, sets = (
        np.array([info.meta.get(key, "") for info in batch.infos])[batch.info_rows] for key in ("level", "set")
    )
    if not all(levels) or len(labels := list(dict.fromkeys(levels.tolist()))) < 2:
        raise StijlError("these works are not of two or more levels", "generate them with levels=, or add 'meta level'")
    roles = {
        VARIED: by_name(each_asked(varied)),
        MATCHED: by_name(each_asked(match)),
        FREE: by_name([*(name for name in STANDARD if name != "system"), *(f"system == {name}" for name in SYSTEMS)]),
    }
    names, measures = point_names(batch), dict[Any, tuple[str, str]]()
    for role, asked in roles.items():
        for name, each in asked.items():
            measures.setdefault(expression_for(each, names, batch.infos[0].unit), (name, role))
    evaluator, rows = Evaluator(batch, lambda works: load_style(style).scorer(works)), list[tuple[Any, ...]]()
    _, firsts, set_of = np.unique(sets, return_index=True, return_inverse=True)
    for expression, (name, role) in measures.items():
        values = evaluator.value(expression).astype(np.float64)
        is_equal = all(sets) and np.allclose(values, values[firsts][set_of], 1e-9, 0, equal_nan=True)
        *means, difference = _compared([values[(levels == label) & np.isfinite(values)] for label in labels])
        rows.append((name, role, difference, is_equal, *means))
    rows.sort(key=lambda row: -np.nan_to_num(row[2]) if row[1] == FREE else -np.inf)
    return LevelComparison(zip([*FIXED_COLUMNS, *labels], map(np.array, zip(*rows, strict=True)), strict=True))


def _compared(groups: list[Floats]) -> list[float]:
    """Each group's mean, and then the difference."""
    means = [float(group.mean()) if len(group) else np.nan for group in groups]
    known = [group[:, None] for group in groups if len(group)]
    return [*means, float(differences(known)[0]) if 1 < len(known) < sum(map(len, known)) else np.nan]
