import json

import numpy as np
import pyarrow.parquet as pq
import pytest

from stijl.files.tables import write_table
from stijl.grammar.errors import StijlError

BLOCKS = [
    {"id": ["=a", "b,\x1b"], "lines": np.array([3, -12]), "share": np.array([0.123456, np.nan])},
    {"id": ["c"], "lines": np.array([5]), "share": np.array([1.0])},
]
ROWS = [
    {"id": "=a", "lines": 3, "share": 0.123456},
    {"id": "b,\x1b", "lines": -12, "share": None},
    {"id": "c", "lines": 5, "share": 1.0},
]


def test_a_terminal_table_is_aligned_and_has_no_control_codes(capfd):
    write_table(BLOCKS)
    lines = ["id   lines   share", "=a       3  0.1235", "b,     -12       -", "c        5       1"]
    assert capfd.readouterr().out.splitlines() == lines


def test_csv_keeps_texts_from_becoming_formulas(tmp_path):
    write_table(BLOCKS, tmp_path / "a.CSV")
    assert (tmp_path / "a.CSV").read_text() == 'id,lines,share\n\'=a,3,0.123456\n"b,\x1b",-12,\nc,5,1.0\n'


@pytest.mark.parametrize(
    ("suffix", "rows_in"),
    [
        (".json", lambda path: json.loads(path.read_text())),
        (".jsonl", lambda path: [json.loads(line) for line in path.read_text().splitlines()]),
        (".parquet", lambda path: pq.read_table(path).to_pylist()),
    ],
)
def test_missing_values_are_null(tmp_path, suffix, rows_in):
    write_table(BLOCKS, tmp_path / f"a{suffix}")
    assert rows_in(tmp_path / f"a{suffix}") == ROWS


def test_parquet_takes_a_column_that_is_empty_at_first(tmp_path):
    write_table([{"reasons": [[]]}, {"reasons": [["few lines"]]}], tmp_path / "a.parquet")
    assert pq.read_table(tmp_path / "a.parquet")["reasons"].to_pylist() == [[], ["few lines"]]


def test_a_table_is_no_picture(tmp_path):
    with pytest.raises(StijlError, match="cannot be written as"):
        write_table(BLOCKS, tmp_path / "a.png")
