"""Real paintings. They are other people's data, so they do not ship with Stijl.

Each function reads from the folder that STIJL_DATA names. Without that variable it reads from the cache, which
`download()` fills. Nothing is ever downloaded unasked.
"""

import os
from pathlib import Path
from typing import NamedTuple

from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.grammar.formats import box_table, mat
from stijl.grammar.kernel import cache_root

HOST = "https://raw.githubusercontent.com"
PAPER_COMMIT = "Flash-Night/Mondrian-Classical-Machine-Learning/8ea842b28a43ba90ee5312e4495a00e963cda63a"
CATALOGUE_COMMIT = "Sanjaya-Danushka/Art-as-Data-data-science/a3d2fbf054130df16bf6c40175c9f5972eae2d83"


class Published(NamedTuple):
    address: str  # on the host
    sha256: str


PAPER = "paper/MondriansAndTransatlantics.mat"
CATALOGUE = "catalogue/mondrian-painting-features.csv"
CATALOGUE_INFO = "catalogue/mondrian-painting-info.csv"
FP26 = "catalogue/fp26-features.csv"
FILES = {
    PAPER: Published(
        f"{PAPER_COMMIT}/MondrianData/MondriansAndTransatlantics.mat",
        "806930ee2515f55766f6e354dd6f64d8187fa3b1be45cf445bc9c7025e98b6bf",
    ),
    CATALOGUE: Published(
        f"{CATALOGUE_COMMIT}/mondrian-painting-features.csv",
        "b794af94319c0516480e4963e0412bb886217039e69e603feac0f4c0772e98f0",
    ),
    CATALOGUE_INFO: Published(
        f"{CATALOGUE_COMMIT}/mondrian-painting-info.csv",
        "2ac7ac1fd14f34e360fcf2e1f73b109d0981324f40b869930e01d17a81de22da",
    ),
    FP26: Published(
        f"{CATALOGUE_COMMIT}/fp26-features.csv",
        "f9f279a3aa911cf9dbf502efb702181f1f5a35bfe25debfeeb04da39c3861c56",
    ),
}


def folder() -> Path:
    """Where the data is, or would be downloaded to."""
    return Path(os.environ.get("STIJL_DATA") or cache_root() / "data").expanduser()


def path(name: str) -> Path:
    """One of `FILES`, which must be there."""
    if not (found := folder() / name).is_file():
        raise StijlError(
            f"the real paintings are not here: there is no {found}",
            'set STIJL_DATA to the folder that has them, or fetch them: python -c "import stijl; stijl.datasets.download()"',
        )
    return found


def paper() -> Batch:
    """The 46 finished works and 11 earlier states of Andrzejewski et al. (2010). Their paper uses the first 45."""
    with path(PAPER).open("rb") as file:
        return Batch.join(mat.read(file, file.name))


def catalogue() -> Batch:
    """The paintings of the "Art as Data" set, in mm, with the year that each was begun."""
    path(CATALOGUE_INFO)
    return _box_table(path(CATALOGUE))


def fp26() -> Batch:
    """A widely shared picture, dated 1926, that the catalogue raisonné does not list."""
    return _box_table(path(FP26))


def paintings() -> Batch:
    return catalogue()


def _box_table(table: Path) -> Batch:
    with table.open("rb") as file:
        return Batch.join(box_table.read(file, str(table), table))
