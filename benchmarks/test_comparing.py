import pytest

import stijl

WORKS = 100_000


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    path = tmp_path_factory.mktemp("comparing") / "works.parquet"
    stijl.save(stijl.generate(n=WORKS, seed=1, filter=False), path)
    return path


def test_nearest(versus, collection):
    work = stijl.generate(n=1, seed=2)
    versus("nearest works, from Parquet", lambda: stijl.nearest(work, stijl.read_batches(collection)), WORKS, 1)


def test_transform(versus, collection):
    works = stijl.load(collection)
    versus("turning works, checked", lambda: stijl.transform(works, turn=90), WORKS, 1)
