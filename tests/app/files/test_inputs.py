import io
import sys

import numpy as np
import pytest
from PIL import Image

import stijl
from stijl.api.files import box_table_moves
from stijl.files import inputs, keys
from stijl.grammar.errors import StijlError

from support.scale import PAPER, detailed_works, generated, work, works

LOSSLESS = [".stijl", ".jsonl", ".parquet", ".tar"]
READ_BACK = [*LOSSLESS, ".csv", ".svg"]


@pytest.mark.parametrize("suffix", LOSSLESS)
def test_works_come_back_unchanged_whatever_the_case_of_the_suffix(tmp_path, suffix):
    stijl.save(detailed_works(), tmp_path / f"works{suffix.upper()}")
    assert stijl.load(tmp_path / f"works{suffix.upper()}") == detailed_works()


@pytest.mark.parametrize("suffix", READ_BACK)
def test_generated_works_keep_the_record_of_their_run(tmp_path, suffix):
    stijl.save(generated(1, start=7), tmp_path / f"one{suffix}")
    meta = stijl.load(tmp_path / f"one{suffix}")[0].info.meta
    assert meta.items() >= {"seed": "5", "style": "paper", "index": "7", "stijl": stijl.__version__}.items()


@pytest.mark.parametrize("suffix", READ_BACK)
def test_standard_input_is_known_by_how_it_opens(tmp_path, monkeypatch, suffix):
    stijl.save(work(), tmp_path / f"one{suffix}")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper((tmp_path / f"one{suffix}").open("rb")))
    with sys.stdin:
        assert stijl.load("-")[0].same_geometry(work())


@pytest.mark.parametrize("suffix", [*READ_BACK, ".mat", ".png"])
@pytest.mark.parametrize("content", [b"", b" \n", bytes(range(256)) * 8], ids=["empty", "blank", "wrong kind"])
def test_a_file_without_works_is_an_error_that_names_it(tmp_path, suffix, content):
    (tmp_path / f"bad{suffix}").write_bytes(content)
    with pytest.raises(StijlError, match=f"bad{suffix}") as error:
        stijl.load(tmp_path / f"bad{suffix}")
    assert error.value.status == 2


@pytest.mark.parametrize("suffix", LOSSLESS)
def test_a_truncated_file_leaves_no_output(tmp_path, suffix):
    stijl.save(works("a", "b", "c"), path := tmp_path / f"cut{suffix}")
    path.write_bytes(path.read_bytes()[: -1024 if suffix == ".tar" else -9])
    with pytest.raises(StijlError, match="cut"):
        stijl.save(stijl.read_batches(path), tmp_path / "new" / "out.jsonl")
    assert list(tmp_path.iterdir()) == [path]


def test_near_misses_get_suggestions(tmp_path):
    stijl.save(works("b284", "b105"), tmp_path / "works.jsonl")
    (tmp_path / "works.jsnol").write_text("{}")
    for arguments, hint in [
        ([tmp_path / "work.jsonl"], "works.jsonl"),
        ([tmp_path / "works.jsnol"], ".jsonl"),
        ([tmp_path / "works.jsonl", "B248"], "b284"),
    ]:
        with pytest.raises(StijlError, match=f"did you mean '{hint}'"):
            stijl.load(*arguments)


def test_select_takes_lists_and_ids_with_commas(tmp_path):
    stijl.save(works("a", "b", "c", "d,e"), tmp_path / "works.jsonl")
    assert stijl.load(tmp_path / "works.jsonl", ["c, a", "d,e"]).ids == ["a", "c", "d,e"]


def test_joined_inputs_have_unique_ids(tmp_path):
    stijl.save([works("a", "a-2"), generated(1)], tmp_path / "one.jsonl")
    stijl.save([works("a", "b"), generated(2)], tmp_path / "two.parquet")
    assert stijl.load(tmp_path).ids == ["a", "a-2", "faux-5-0", "a-3", "b", "faux-5-0-2", "faux-5-1"]


def test_a_folder_gives_its_works_and_passes_over_the_rest(tmp_path):
    stijl.save(work("a", title="Kept"), tmp_path / "a.csv")
    stijl.save(work("b"), tmp_path / "b.stijl")
    stijl.save(work("b"), tmp_path / "b.svg")
    for name in ("notes.txt", "index.csv", "._b.stijl"):
        (tmp_path / name).write_text("file,note\n")
    loaded = stijl.load(tmp_path)
    assert (loaded.ids, loaded[0].info.title) == (["a", "b"], "Kept")


def test_a_folder_of_pictures_gives_those(tmp_path):
    stijl.save(works("a", "b", "c"), tmp_path / "{id}.svg")
    assert stijl.load(tmp_path) == works("a", "b", "c")


@pytest.mark.parametrize("held_back", [inputs.HELD_BACK, 0])
def test_a_file_that_fails_part_way_is_left_out_or_accounted_for(tmp_path, monkeypatch, held_back):
    monkeypatch.setattr(inputs, "HELD_BACK", held_back)
    stijl.save(generated(1000), tmp_path / "a.jsonl")
    (tmp_path / "a.jsonl").write_bytes((tmp_path / "a.jsonl").read_bytes()[:-9])
    stijl.save(work(), tmp_path / "b.jsonl")
    errors = []
    used = sum(map(len, stijl.read_batches(tmp_path, on_error=errors.append))) - 1
    assert len(errors) == 1
    assert used == 0 if held_back else f"the {used:,} works before this were used" in str(errors[0])


def test_pictures_that_are_all_out_of_scope_keep_their_status(tmp_path):
    for name in ("a.png", "b.png"):
        Image.new("RGB", (100, 100), "green").save(tmp_path / name)
    errors = []
    with pytest.raises(StijlError, match="none of the inputs") as error:
        list(stijl.read_batches(tmp_path, on_error=errors.append))
    assert [each.status for each in (*errors, error.value)] == [1, 1, 1]


def test_a_missing_file_inside_a_folder_is_named(tmp_path):
    stijl.generate_to(tmp_path, format="jsonl", **PAPER)
    (tmp_path / "_shards.log").unlink()
    with pytest.raises(StijlError, match=r"_shards\.log: there is no such file"):
        stijl.load(tmp_path)


def test_only_box_tables_have_moves(tmp_path):
    stijl.save(work(), tmp_path / "one.jsonl")
    with pytest.raises(StijlError, match="only a box table"):
        box_table_moves(tmp_path / "one.jsonl")


def test_seen_keys_agree_with_a_set_also_on_disk(monkeypatch):
    monkeypatch.setattr(keys, "IN_MEMORY", 200)
    seen, plain, random = keys.SeenKeys(), set(), np.random.default_rng(0)
    for size in random.integers(0, 150, 60):
        offered = random.integers(0, 3000, size).astype(np.uint64) << np.uint64(52)
        assert seen.admit(offered).tolist() == [key not in plain and not plain.add(key) for key in offered.tolist()]
