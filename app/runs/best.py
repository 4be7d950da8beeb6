"""The likeliest of a run's works."""

from collections.abc import Iterable

import numpy as np

from stijl.engine.style import Style
from stijl.grammar.batch import Batch
from stijl.runs.repeats import keys_of


def likeliest(batches: Iterable[Batch], style: Style, count: int) -> Batch:
    """At most so many different works, the likeliest first. No more than those and one batch are held at a time."""
    likelihood, kept, logs = style.likelihood, Batch.join([]), np.empty(0)
    for batch in batches:
        kept, logs = Batch.join([kept, batch]), np.append(logs, likelihood.log_prob(batch))
        firsts = np.sort(np.unique(keys_of(kept), return_index=True)[1])
        best = firsts[np.argsort(-logs[firsts], kind="stable")[:count]]
        kept, logs = kept[best], logs[best]
    return kept
