import io
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import stijl
from stijl.grammar.batch import Batch, NamedPoints
from stijl.grammar.errors import StijlError
from stijl.grammar.formats import parquet
from stijl.grammar.info import Info

from support.scale import PAPER, detailed_works, generated, same_works, works

KEPT = Path(__file__).with_name("released") / "version-1.parquet"
GAP = {"line": 0, "start_gap": 0.05, "end_gap": 0, "start_fill": "after", "end_fill": "both"}


def written(*batches):
    file = io.BytesIO()
    parquet.write(batches, file)
    return file.getvalue()


def read(content):
    return Batch.join(parquet.read(io.BytesIO(content), "works.parquet"))


def rows_of(batch):
    return pq.read_table(io.BytesIO(written(batch))).to_pylist()


def rewritten(rows, **metadata):
    """As another program would write them: its own types, and none of our metadata."""
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows, metadata=metadata), file)
    return file.getvalue()


def test_nothing_is_lost(both_ways):
    again = read(written(detailed_works(), works("a", "b")))
    assert again == Batch.join([detailed_works(), works("a", "b")])
    assert again[1].info.names == detailed_works()[1].info.names


def test_the_file_kept_from_the_first_release_opens():
    assert stijl.load(KEPT) == detailed_works()


def test_real_paintings_come_back_unchanged(data):
    real = stijl.load([data / "catalogue", data / "paper"])
    assert len(real) == 170
    assert read(written(real)) == real


def test_generated_works_share_their_info_again():
    batch = generated(3000)
    again = read(written(batch))
    assert same_works(again, batch)
    assert list(again.infos) == list(batch.infos)


def test_named_grid_points_of_generated_works_are_kept():
    batch = Batch.sharing(works("a", "b", "c").geometry, Info("run"), np.array([4, 5, 9]))
    batch.named.update(a=NamedPoints(0, np.array([10, np.nan, 12])), p=NamedPoints(1, np.array([50.0, 50, 50])))
    assert [work.info.names for work in read(written(batch))] == [work.info.names for work in batch]


def test_an_unfiltered_run_is_stored_plainly_and_a_copy_is_packed(tmp_path):
    stijl.generate_to(tmp_path / "plain.parquet", n=3000, **PAPER)
    stijl.save(stijl.load(tmp_path / "plain.parquet"), tmp_path / "packed.parquet")
    assert same_works(stijl.load(tmp_path / "packed.parquet"), generated(3000))
    assert (tmp_path / "packed.parquet").stat().st_size < 0.7 * (tmp_path / "plain.parquet").stat().st_size


def test_no_works_make_a_valid_file():
    assert len(read(written())) == len(read(written(Batch.join([])))) == 0


def test_columns_are_plain_to_other_programs():
    first = rows_of(works("a"))[0]
    assert (first["id"], first["width"], first["height"], first["xs"]) == ("a", 100, 80, [0, 10, 100])
    assert (
        first["lines"][1].items() >= {"direction": "horizontal", "at": 50, "start": 10, "end": 100, "width": 3}.items()
    )
    assert first["colors"] == [{"color": "red", "left": 0, "top": 0, "right": 10, "bottom": 80, "shade": None}]
    assert [row["gaps"] for row in rows_of(detailed_works())] == [[], [GAP], [], []]


def test_a_table_that_another_program_edited_is_read():
    batch = generated(5)
    rows = rows_of(batch)[::-2]
    rows[1] |= {"id": "favourite", "title": "Mine"}
    again = read(rewritten([{**row, "rating": 3} for row in rows]))
    assert again.ids == ["faux-5-4", "favourite", "faux-5-0"]
    rated = [work.with_info(meta={**work.info.meta, "rating": "3"}) for work in batch]
    assert (again[0], again[2], again[1].info.title) == (rated[4], rated[0], "Mine")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda row: row.update(width=float("nan")), "in row 1 (from 0), 'width' is no finite number"),
        (lambda row: row.update(xs=list(map(float, range(501)))), "limit of 500"),
        (lambda row: row.update(info="{"), "not JSON"),
        (lambda row: row.update(year=10**6), "four digits"),
        (lambda row: row["lines"][1].update(at=None), "in row 1 (from 0), 'lines.at' is no finite number"),
        (lambda row: row["lines"][0].update(direction="diagonal"), "cannot be 'diagonal'"),
        (lambda row: row.update(gaps=[{**GAP, "line": 2}]), "in row 1 (from 0), 'gaps.line' is no place in 'lines'"),
        (lambda row: row.update(gaps=[{**GAP, "line": -1}]), "'gaps.line' is no place"),
        (lambda row: row["colors"][0].update(color="rde"), "did you mean 'red'"),
        (lambda row: row["colors"][0].update(shade="pink"), "is no shade"),
    ],
)
def test_bad_values_are_named(edit, message):
    rows = rows_of(works("a", "b"))
    edit(rows[1])
    with pytest.raises(StijlError, match=r"works\.parquet") as error:
        read(rewritten(rows))
    assert message in str(error.value)


def test_indices_are_found_afresh_whatever_the_grid_points_say():
    rows = rows_of(works("a"))
    rows[0] |= {"xs": [100.0, 100.0], "ys": [80.0]}
    assert read(rewritten(rows)) == works("a")


def test_other_tables_and_newer_versions_are_refused():
    with pytest.raises(StijlError, match="holds no works"):
        read(rewritten([{"id": "a", "score": 1.0}]))
    with pytest.raises(StijlError, match="version 3"):
        read(rewritten(rows_of(works("a")), stijl=json.dumps({"version": 3})))
    with pytest.raises(StijlError, match="not a whole Parquet file"):
        read(rewritten([{**rows_of(works("a"))[0], "lines": 3}]))


def test_damage_is_never_read_as_other_geometry():
    batch, content = works("a", "b"), written(works("a", "b"))
    refused = 0
    for at in range(0, len(content), 23):
        try:
            again = read(content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :])
        except StijlError:
            refused += 1
        else:
            assert all(one.same_geometry(other) for one, other in zip(again, batch, strict=True))
    assert refused > 20


def test_a_word_past_the_end_of_its_dictionary_is_refused():
    table = pq.read_table(io.BytesIO(written(works("a", "b"))))
    pq.write_table(table, plain := io.BytesIO(), compression="none", write_page_checksum=False)
    content, refused = plain.getvalue(), 0
    for column in pq.read_metadata(plain).row_group(0).to_dict()["columns"]:
        if column["path_in_schema"].endswith("color"):
            end = column["dictionary_page_offset"] + column["total_compressed_size"]
            for at in range(end - 4, end):
                try:
                    read(content[:at] + b"\x07" + content[at + 1 :])
                except StijlError:
                    refused += 1
    assert refused
