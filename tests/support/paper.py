import numpy as np

import stijl
from stijl.engine.paper.sampler import PaperSampler
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch
from stijl.grammar.info import Info
from stijl.grammar.sketch import Sketch

SHIPPED = stijl.load_style("paper").parameters


def faux(n, seed=0, sketch=None, **changes):
    """The successful attempts of the paper's sampler, with some parameters changed."""
    drawn = PaperSampler({**SHIPPED, **changes}, sketch or Sketch()).sample(fresh_tapes(seed, np.arange(n)))
    batch = Batch.sharing(drawn.geometry, Info(id="faux"), np.arange(n))
    return batch if drawn.weights.all() else batch[drawn.weights > 0]


def fates(present, deleted, invisible):
    return {"present": present, "deleted": deleted, "invisible": invisible}


def labelled(batch, **meta):
    return Batch.join(work.with_info(meta=meta) for work in batch)


def sparse_and_dense(n=20):
    """Two kinds of work that any classifier should tell apart."""
    sparse, dense = faux(n, 1, horizontal_rate=2), faux(2 * n, 2, horizontal_rate=14)[n:]
    return Batch.join([labelled(sparse, kind="sparse"), labelled(dense, kind="dense")])
