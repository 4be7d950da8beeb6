"""The realism benchmark: fit on half of some paintings, and set the style's works against the other half."""

from typing import Any

import numpy as np

from stijl import copies, datasets
from stijl.api.files import Works
from stijl.api.fitting import FEWEST_WORKS, fit
from stijl.api.generating import generate, whole_number
from stijl.engine.judge.realism import Figures, auc, halves, near_copies
from stijl.engine.style import load_style
from stijl.files.progress import progress
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError

FAUX_WORKS = 1000


def realism(works: Works | None = None, splits: int = 4, seed: int = 1) -> dict[str, Any]:
    """Columns with a row for each split of the works into halves: `auc`, `near_copies` and the held-out `log_prob`.

    Without `works`, they are the paintings that the default style was fitted on.
    """
    real = datasets.paintings(load_style().about["ids"]) if works is None else Batch.join(works)
    groups, rows = datasets.groups(real), []
    parts = [halves(groups, split) for split in range(whole_number("the number of splits", splits, 1, 20))]
    if min(min(part.sum(), (~part).sum()) for part in parts) < FEWEST_WORKS:
        raise StijlError(f"each half needs {FEWEST_WORKS} works, and {len(real)} are too few", "add different works")
    with progress("Fitting halves", len(parts)) as advance:
        for is_fitted in parts:
            fitted, held_out = real[is_fitted], real[~is_fitted]
            style = fit(fitted)
            faux = generate(n=FAUX_WORKS, style=style, seed=seed)
            copied = near_copies(copies.distances(fitted, fitted), copies.distances(fitted, faux))
            rows.append(Figures(auc(held_out, faux), copied, float(np.median(style.likelihood.log_prob(held_out)))))
            advance(1)
    return {"split": np.arange(len(rows)), **dict(zip(Figures._fields, np.round(rows, 3).T, strict=True))}
