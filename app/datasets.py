"""Real paintings. They are other people's data, so they do not ship with Stijl.

Each function reads from the folder that STIJL_DATA names. Without that variable it reads from the cache, which
`download()` fills. Nothing is ever downloaded unasked.
"""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import stijl.api  # noqa: F401  (lets these works show themselves in Jupyter)
from stijl import copies
from stijl.grammar.batch import NOT_GENERATED, Batch, Composition
from stijl.grammar.errors import StijlError
from stijl.grammar.formats import box_table, mat
from stijl.grammar.geometry import Ints, work_at
from stijl.grammar.inputs import open_input
from stijl.grammar.kernel import cache_root

MAX_COMPARED = 1500  # paintings, since each is compared with every other
DOWNLOAD_COMMAND = 'python -c "import stijl; stijl.datasets.download()"'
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
            f"set STIJL_DATA to the folder that has them, or fetch them with: {DOWNLOAD_COMMAND}",
        )
    return found


def paper() -> Batch:
    """The 46 finished works and 11 earlier states of Andrzejewski et al. (2010). Their paper uses the first 45."""
    with open_input(path(PAPER)) as file:
        return Batch.join(mat.read(file, file.name))


def catalogue() -> Batch:
    """The paintings of the "Art as Data" set, in mm, with the year that each was begun."""
    path(CATALOGUE_INFO)
    return _box_table(path(CATALOGUE))


def fp26() -> Batch:
    """A widely shared picture, dated 1926, that the catalogue raisonné does not list."""
    return _box_table(path(FP26))


def paintings(ids: Iterable[str] | None = None) -> Batch:
    """The catalogue, with the year finished wherever the paper's name for the same painting gives a later one.

    `ids` picks some, in that order, such as those that a style lists in its `about["ids"]`.
    """
    works, dated = catalogue(), Batch.join(work for work in paper() if work.info.finished and not work.info.state)
    if ids is not None:
        rows, wanted = {id: row for row, id in enumerate(works.ids)}, list(ids)
        if missing := [id for id in wanted if id not in rows]:
            raise StijlError(f"the catalogue in {folder()} lacks {', '.join(missing)}")
        works = works[[rows[id] for id in wanted]]
    apart, infos = copies.distances(dated, works), [work.info for work in works]
    for work, row in zip(dated, apart, strict=True):
        if row[nearest := int(row.argmin())] < copies.SAME and (work.info.finished or 0) > (infos[nearest].year or 0):
            infos[nearest] = replace(infos[nearest], finished=work.info.finished)
    return Batch.of(works.geometry, infos)


def state_pairs() -> list[tuple[Composition, Composition]]:
    """Each of the paper's 11 earlier states, with its finished work."""
    works = list(paper())
    finished = {work.info.meta["mat_name"]: work for work in works if not work.info.state}
    return [(work, finished[work.info.meta["mat_name"]]) for work in works if work.info.state]


def groups(works: Batch) -> Ints:
    """A number for each work, which copies and states of one painting share: keep each on one side of a split.

    Copies are told by their geometry, states by the paper's names, and derived works by their `parent`. Generated
    works are no copies of each other, however alike, unless they are the same.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = np.concatenate([_near_copies(works), np.array([*_relatives(works)], np.int64).reshape(-1, 2)])
    graph = coo_array((np.ones(len(links), bool), tuple(links.T)), shape=(len(works), len(works)))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def _near_copies(works: Batch) -> Ints:
    has_index = np.array(["index" in info.meta for info in works.infos], bool)[works.info_rows]
    rows = np.flatnonzero((works.numbers == NOT_GENERATED) & ~has_index)
    if len(rows) > MAX_COMPARED:
        logging.getLogger("stijl").warning("Among over %d paintings, only exact copies are grouped.", MAX_COMPARED)
        rows = rows[:0]
    return rows[np.argwhere(copies.distances(works[rows], works[rows]) < copies.SAME)]


def _relatives(works: Batch) -> Iterator[tuple[int, int]]:
    firsts: dict[tuple[str, object], int] = {}
    for row, id in enumerate(works.ids):
        info, (canvas, points, *parts, lozenge) = works.infos[works.info_rows[row]], work_at(works.geometry, row)
        geometry = hash((canvas, lozenge, *(array.tobytes() for array in (*points, *parts))))
        for key in (("id", id), ("id", info.parent), ("name", info.meta.get("mat_name")), ("geometry", geometry)):
            if key[1]:
                yield row, firsts.setdefault(key, row)


def download(host: str = HOST) -> Path:
    """Fetch the files that `folder()` lacks, each checked against its hash. One that is there is never replaced."""
    import pooch

    for name, (address, sha256) in FILES.items():
        if (target := folder() / name).is_file():
            continue
        try:
            pooch.retrieve(f"{host}/{address}", f"sha256:{sha256}", target.name, target.parent)
        except ValueError:
            raise StijlError(f"{host}/{address} is not the published file, so it was not kept") from None
        except OSError as error:
            hint = f"try again, or save that file as {target}"
            raise StijlError(f"could not download {host}/{address}: {error}", hint) from None
    return folder()


def _box_table(table: Path) -> Batch:
    with open_input(table) as file:
        return Batch.join(box_table.read(file, str(table), table))
