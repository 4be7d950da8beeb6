import stijl
from stijl.commands._options import Inputs, Output


def convert(inputs: Inputs, out: Output = None) -> None:
    """Write works in another format."""
    with inputs:
        stijl.save(inputs.batches(), out)
