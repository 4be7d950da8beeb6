import io
import json
import os
import tarfile
import threading

import numpy as np
import pyarrow.parquet as pq
import pytest
from PIL import Image

import stijl
from stijl.files.atomic import CACHED, protecting, whole_file
from stijl.files.workers import Cores
from stijl.grammar.errors import StijlError
from stijl.render.drawing import Drawing

from support.scale import PAPER, contents, generated, running, work, works

AWKWARD_IDS = ["../up", "/root", "a/b", "a\\b", "a_b", "A_B", "..", ".hidden", "CON", "é", "e\u0301", "x" * 400, "{n}"]


def failing_after(batch):
    yield batch
    raise StijlError("the input broke")


@pytest.mark.parametrize("name", ["old.jsonl", "new.csv", "deep/er/new.parquet", "{id}.jsonl", "deep/er/{n}/new.svg"])
def test_a_failure_changes_nothing(tmp_path, name):
    (tmp_path / "old.jsonl").write_text("as it was")
    with pytest.raises(StijlError, match="the input broke"):
        stijl.save(failing_after(generated(600)), tmp_path / name, jobs=1)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.jsonl", "as it was")]


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    (tmp_path / "private.jsonl").touch(0o600)
    (tmp_path / "link.jsonl").symlink_to("private.jsonl")
    stijl.save(work(), tmp_path / "link.jsonl")
    assert stijl.load(tmp_path / "private.jsonl")[0] == work()
    assert (tmp_path / "private.jsonl").stat().st_mode & 0o777 == 0o600


def test_a_long_file_loses_nothing_as_it_leaves_memory(tmp_path):
    parts = [np.random.default_rng(seed).bytes(CACHED // 3 + seed) for seed in range(8)]
    with whole_file(tmp_path / "long") as file:
        file.writelines(parts)
    assert (tmp_path / "long").read_bytes() == b"".join(parts)


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.jsonl")
    writer = threading.Thread(target=stijl.save, args=(work(), pipe))
    writer.start()
    assert stijl.load(pipe)[0] == work()
    writer.join()
    assert pipe.is_fifo()


@pytest.mark.parametrize("name", ["one.jsonl", "link.jsonl", "{id}.jsonl"])
def test_an_input_is_not_overwritten_by_any_name(tmp_path, name):
    (tmp_path / "one.jsonl").write_text("as it was")
    (tmp_path / "link.jsonl").symlink_to("one.jsonl")
    with protecting([tmp_path / "one.jsonl"]), pytest.raises(StijlError, match="never overwritten"):
        stijl.save(works("other", "one"), tmp_path / name)
    assert contents(tmp_path) == {"link.jsonl": b"as it was", "one.jsonl": b"as it was"}


def test_ids_stay_inside_the_folder_and_never_collide(tmp_path):
    stijl.save(works(*AWKWARD_IDS), tmp_path / "out" / "{id}.jsonl")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len({path.name.casefold() for path in (tmp_path / "out").glob("*.jsonl")}) == len(AWKWARD_IDS)
    assert sorted(stijl.load(tmp_path / "out").ids) == sorted(AWKWARD_IDS)


def test_a_file_each_joins_what_the_folder_holds(tmp_path):
    (tmp_path / "mine.txt").touch()
    stijl.save(works("a", "b"), tmp_path / "{n:03}-{id}.csv")
    assert list(contents(tmp_path)) == ["000-a-info.csv", "000-a.csv", "001-b-info.csv", "001-b.csv", "mine.txt"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("{title}.png", "no field"), ("a.pgn", "did you mean '.png'"), ("a.mat", "cannot be written"), ("a", "no suffix")],
)
def test_bad_names_are_explained(tmp_path, name, message):
    with pytest.raises(StijlError, match=message):
        stijl.save(work(), tmp_path / name)


@pytest.mark.parametrize("name", ["{}.jsonl", "{}/{{id}}.jsonl", "{}"])
def test_a_name_that_the_system_refuses_is_explained(tmp_path, name):
    with pytest.raises(StijlError, match="cannot write here"):
        stijl.generate_to(tmp_path / name.format("x" * 300), **PAPER)


def test_a_format_cannot_contradict_the_suffix(tmp_path):
    with pytest.raises(StijlError, match=r"ends in \.parquet, but the format is jsonl"):
        stijl.save(work(), tmp_path / "a.parquet", format="jsonl")


def test_an_id_and_a_number_that_run_together_do_not_collide(tmp_path):
    stijl.save(works("x", "a1", *"bcdefghij", "a"), tmp_path / "{id}{n}.jsonl")
    assert len(stijl.load(tmp_path)) == 12


def test_standard_output_by_its_path_is_appended_to(tmp_path):
    stijl.save(work(), tmp_path / "one.jsonl")
    (tmp_path / "log").write_text("as it was\n")
    command = ["convert", "one.jsonl", "--format", "csv", "-o", "/dev/stdout"]
    with (tmp_path / "log").open("a") as log, running("stijl", *command, stdout=log, cwd=tmp_path) as process:
        assert "'NAME-info.csv' is left out" in process.stderr.read()
        assert process.wait() == 0
    assert (tmp_path / "log").read_text().startswith("as it was\npainting_id")


def test_saved_works_get_ids_of_their_own(tmp_path):
    stijl.save([work(""), work("a"), work("a"), work("")], tmp_path / "works.csv")
    assert stijl.load(tmp_path / "works.csv").ids == ["work", "a", "a-2", "work-2"]


def test_arrays_and_masks_are_those_drawn_in_memory(tmp_path):
    batch = generated(5000)
    stijl.save(batch, tmp_path / "a.npy", Drawing(size=12, masks=True))
    for tag, expected in zip(["", "-colors", "-orders"], stijl.to_arrays(batch, 12, masks=True), strict=True):
        assert np.array_equal(np.load(tmp_path / f"a{tag}.npy"), expected)


def test_a_web_dataset_groups_members_by_a_safe_key(tmp_path):
    batch = works("plain-1", "v1.2", "v1.3", *AWKWARD_IDS)
    stijl.save(batch, tmp_path / "a.tar", Drawing(size=32, masks=True), measures=["count(red)"])
    samples = {}
    with tarfile.open(tmp_path / "a.tar") as archive:
        for member in archive:
            key, _, kind = member.name.partition(".")
            samples.setdefault(key.casefold(), {})[kind] = archive.extractfile(member).read()
    assert [json.loads(sample["json"])["id"] for sample in samples.values()] == batch.ids
    assert not any("/" in key or "\\" in key for key in samples)
    for kind, expected in zip(["png", "colors.png", "orders.png"], stijl.to_arrays(batch, 32, masks=True), strict=True):
        assert np.array_equal(Image.open(io.BytesIO(samples["plain-1"][kind])), expected[0])
    assert json.loads(samples["plain-1"]["measures.json"]) == {"legal": True, "count(red)": 1}


def test_parquet_takes_measures_and_scores(tmp_path):
    batch = generated(50)
    stijl.save(batch, tmp_path / "a.parquet", measures=["all", "count(vertical) + 100"], scores=True)
    table = pq.read_table(tmp_path / "a.parquet").to_pydict()
    assert min(table["count(vertical) + 100"]) > 100
    assert table["line_count"] == stijl.describe(batch)["lines"].tolist()
    assert set(table["system"]) <= {"central", "peripheral", "other"}
    assert all(0 <= score <= 1 for score in table["score"])
    assert stijl.load(tmp_path / "a.parquet") == batch
    with pytest.raises(StijlError, match="no room for measures"):
        stijl.save(batch, tmp_path / "a.csv", measures=True)


@pytest.mark.parametrize("holds_gil", [False, True], ids=["threads", "processes"])
def test_cores_keep_the_order_and_pass_errors_on(holds_gil):
    results = Cores(2).map(int, [*"0123456789", "x"], holds_gil)
    assert [next(results) for _ in range(10)] == list(range(10))
    with pytest.raises(ValueError, match="'x'"):
        next(results)
