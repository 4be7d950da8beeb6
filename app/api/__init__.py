"""The functions that `stijl` exports, a module for each job."""

from stijl.grammar.batch import Batch


def _notebook_picture(batch: Batch) -> str:
    from stijl.api.drawing import notebook_picture

    return notebook_picture(batch)


Batch.notebook_picture = _notebook_picture
