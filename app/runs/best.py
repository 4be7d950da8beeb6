"""The likeliest of a run's works."""

from collections.abc import Iterable

import numpy as np

from stijl.engine.search.run import Run
from stijl.grammar.batch import Batch
from stijl.runs.repeats import keys_of


def likeliest(batches: Iterable[Batch], run: Run, count: int) -> Batch:
    """At most so many different works, the likeliest first. No more than those and one batch are held at a time."""
    if run.sketch.unknowns:  # its search has weighed far more than would be drawn
        from stijl.engine.restoring.restorer import likeliest_completions

        return likeliest_completions(run.plan.target, count)
    likelihood, kept, logs = run.style.likelihood, Batch.join([]), np.empty(0)
    for batch in batches:
        run.style.require_makeable(batch)
        kept, logs = Batch.join([kept, batch]), np.append(logs, likelihood.log_prob(batch))
        firsts = np.sort(np.unique(keys_of(kept), return_index=True)[1])
        best = firsts[np.argsort(-logs[firsts], kind="stable")[:count]]
        kept, logs = kept[best], logs[best]
    return kept
