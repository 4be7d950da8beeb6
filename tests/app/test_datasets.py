import csv
import functools
import hashlib
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from stijl import datasets
from stijl.grammar.batch import Batch, Composition, Piece
from stijl.grammar.errors import StijlError
from stijl.grammar.info import Info

from support.formats import HEADER

TABLE = f"{HEADER}a,v-line,95,0,10,300,black,\na,rect,105,0,295,300,red,\n".encode()
CONTENT = {datasets.CATALOGUE: TABLE, datasets.CATALOGUE_INFO: b"painting_id,year\na,1930\n"}


@pytest.fixture
def no_data(monkeypatch, tmp_path):
    monkeypatch.delenv("STIJL_DATA", raising=False)
    monkeypatch.setattr(datasets, "cache_root", lambda: tmp_path / "cache")


@pytest.fixture
def host(no_data, monkeypatch, tmp_path):
    """A server on loopback, with two small files at the published addresses."""
    files = {}
    for name, content in CONTENT.items():
        files[name] = datasets.FILES[name]._replace(sha256=hashlib.sha256(content).hexdigest())
        (served := tmp_path / "served" / files[name].address).parent.mkdir(parents=True, exist_ok=True)
        served.write_bytes(content)
    monkeypatch.setattr(datasets, "FILES", files)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("load", [datasets.paper, datasets.catalogue, datasets.fp26, datasets.paintings])
def test_without_data_it_says_how_to_get_it(load, no_data):
    with pytest.raises(StijlError, match=r"STIJL_DATA.*download\(\)"):
        load()
    assert not datasets.folder().exists()


def test_a_download_fills_the_cache(host, tmp_path):
    assert datasets.download(host) == tmp_path / "cache" / "data"
    assert datasets.catalogue().info(0) == Info("a", year=1930)


def test_a_download_replaces_nothing(host, tmp_path, monkeypatch):
    monkeypatch.setenv("STIJL_DATA", str(tmp_path / "mine"))
    (mine := tmp_path / "mine" / datasets.CATALOGUE_INFO).parent.mkdir(parents=True)
    mine.write_text("painting_id,year\na,1931\n")
    datasets.download(host)
    assert datasets.catalogue().info(0).year == 1931


def test_a_changed_or_missing_file_is_not_kept(host, tmp_path):
    served = tmp_path / "served" / datasets.FILES[datasets.CATALOGUE].address
    served.write_bytes(TABLE + b"\n")
    with pytest.raises(StijlError, match="is not the published file"):
        datasets.download(host)
    served.unlink()
    with pytest.raises(StijlError, match=r"could not download.*404"):
        datasets.download(host)
    assert not [path for path in datasets.folder().rglob("*") if path.is_file()]


@pytest.mark.parametrize("name", [datasets.PAPER, datasets.FP26])
def test_the_hashes_are_those_of_the_published_files(name, data):
    assert hashlib.sha256((data / name).read_bytes()).hexdigest() == datasets.FILES[name].sha256


def test_paintings_have_the_years_finished(data):
    years = {work.id: (work.info.year, work.info.finished) for work in datasets.paintings()}
    assert [years[id] for id in ("b257", "b294", "b104")] == [(1935, 1942), (1939, 1943), (1920, None)]


def test_each_earlier_state_has_its_finished_work(data):
    pairs = datasets.state_pairs()
    assert len(pairs) == 11
    assert all(earlier.id == f"{finished.id}-earlier" for earlier, finished in pairs)


def test_groups_hold_the_copies_and_states_of_a_painting_and_little_else(data):
    works = Batch.join([datasets.paper(), datasets.catalogue()])
    groups, ids = datasets.groups(works), works.ids
    assert len(set(groups[57:])) >= 0.95 * len(groups[57:])
    assert all(groups[ids.index(one.id)] == groups[ids.index(other.id)] for one, other in datasets.state_pairs())
    assert np.isin(groups[:46], groups[57:]).sum() >= 45
    for path in data.glob("pairs.csv"):  # matches made another way, which are not among the published files
        for row in csv.DictReader(path.read_text().splitlines()):
            assert not row["painting_id"] or groups[int(row["mat_index"])] == groups[ids.index(row["painting_id"])]


def test_a_mirrored_copy_and_a_derived_work_join_their_original():
    def work(at, **about):
        return Composition.build((100, 100), [Piece(0, at, 0, 100, 2)], info=Info(**about))

    works = [work(20, id="a"), work(80, id="b"), work(50, id="c"), work(35, id="d", parent="c")]
    assert datasets.groups(Batch.join(works)).tolist() == [0, 0, 1, 1]


def test_generated_works_are_grouped_only_if_they_are_the_same():
    geometry = Batch.join(Composition.build((100, 100), [Piece(0, at, 0, 100, 2)]) for at in (20, 21, 20)).geometry
    assert datasets.groups(Batch.sharing(geometry, Info("run"), np.arange(3))).tolist() == [0, 1, 0]
