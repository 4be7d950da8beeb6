import io
import random
import subprocess
import sys

import numpy as np
import pytest

from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.formats import box_reading, box_table, info_table
from stijl.grammar.info import Info
from stijl.grammar.kernel import forced
from stijl.grammar.legality import is_legal
from stijl.grammar.violations import violations
from stijl.grammar.words import BLUE, FILL_AFTER, HORIZONTAL, RED, VERTICAL

from support.formats import (
    HEADER,
    awkward_works,
    pixels,
    read_path,
    read_text,
    rows_by_painting,
    through_files,
    written,
)

WORK = Composition.build(
    (400, 300),
    [Piece(VERTICAL, 100, 0, 300, 10), Piece(HORIZONTAL, 200, 100, 400, 15, end_gap=8, end_fill=FILL_AFTER)],
    [Paint(RED, 0, 0, 100, 300, 0xCC2314), Paint(BLUE, 100, 200, 400, 300)],
    Info("a"),
)
TABLE = f"""{HEADER}\
a,rect,0,0,95,300,red,#cc2314
a,rect,105,0,295,192.5,white,#f3f1ea
a,rect,105,207.5,295,92.5,blue,#1d3f96
a,v-line,95,0,10,300,black,#000000
a,h-line,100,192.5,292,15,black,#000000
a,end-gap,392,192.5,8,15,blue,#1d3f96
"""


@pytest.fixture(scope="module")
def awkward():
    return awkward_works(1500)


def test_a_work_is_written_as_its_visible_boxes_and_read_back(both_ways):
    assert written(WORK.batch) == TABLE
    assert read_text(TABLE)[0] == WORK


def test_exact_tables_are_not_snapped(awkward):
    text = written(awkward)
    again = read_text(text)
    assert len(awkward) > 500
    assert is_legal(again).all()
    assert list(box_table.moves(io.BytesIO(text.encode()), "table.csv")) == []
    for work, read in zip(awkward, again, strict=True):
        assert [piece[:7] for piece in read.pieces] == [piece[:7] for piece in work.pieces]
    assert [row for row in written(again).splitlines() if "gap" not in row] == [
        row for row in text.splitlines() if "gap" not in row
    ]


def test_interpreted_kernels_agree_with_compiled_ones(awkward):
    results = []
    for compiled in (False, True):
        with forced(compiled):
            results.append((text := written(awkward[:30]), read_text(text)))
    assert results[0] == results[1]


def test_lengths_that_are_no_short_decimals_keep_ten_digits():
    third = Composition.build((1 / 3, 1 / 7), [Piece(VERTICAL, 1 / 11, 0, 1 / 7, 1 / 301)], info=Info("third"))
    assert read_text(written(third.batch))[0].pieces[0] == pytest.approx(third.pieces[0], abs=1e-10)


def test_illegal_works_stay_illegal(tmp_path):
    near_miss = [Piece(VERTICAL, 100, 0, 300, 2), Piece(HORIZONTAL, 200, 103, 400, 2)]
    overshoot = [Piece(VERTICAL, 100, 0, 350, 2)]
    works = Batch.join(
        Composition.build((400, 300), p, info=Info(f"w{i}")) for i, p in enumerate((near_miss, overshoot))
    )
    assert [found.code for found in violations(through_files(works, tmp_path))] == ["hanging-line", "outside-canvas"]


def test_noise_is_snapped_and_listed():
    noisy = TABLE.replace("0,0,95,300", "0,1,97,299").replace("100,192.5,292", "107,192.5,285")
    assert read_text(noisy)[0] == WORK
    assert [move[1:] for move in box_table.moves(io.BytesIO(noisy.encode()), "table.csv")] == [
        (2, "rect", "right", 97, 95),
        (2, "rect", "top", 1, 0),
        (6, "h-line", "left", 107, 105),
    ]


def test_a_violation_names_the_row():
    [found] = violations(read_text(TABLE.replace("100,192.5,292", "160,192.5,232").replace("blue", "white")))
    assert (found.code, str(found.source)) == ("hanging-line", "table.csv:6")


def test_a_cell_of_two_shades_keeps_both():
    paints = [Paint(RED, 0, 0, 100, 120, 0xCC2314), Paint(RED, 0, 120, 100, 300, 0xAA0000)]
    work = Composition.build((400, 300), WORK.pieces[:1], paints, Info("a"))
    assert read_text(written(work.batch))[0] == work


def test_the_boxes_leave_no_hole(awkward):
    for rows in rows_by_painting(written(awkward[awkward.geometry.canvas.max(axis=1) // 1000 == 1][:20])).values():
        assert not pixels([[*row[:5], "white", ""] for row in rows], 1).any()


VARIANTS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", " , "),
    "capitals": lambda text: text.upper().replace("\nA,", "\na,"),
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "title and blank rows": lambda text: "My paintings,,\n\n" + text.replace("\n", "\n,,,,,,,\n\n"),
    "header twice": lambda text: text.replace("a,v-line", HEADER + "a,v-line"),
    "further column": lambda text: text.replace("\n", ",note\n"),
    "gap by shade": lambda text: text.replace("15,blue", "15,none"),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("arrow_from", [0, box_reading.ARROW_FROM])
def test_a_table_reads_the_same_however_it_was_saved(variant, arrow_from, monkeypatch):
    monkeypatch.setattr(box_reading, "ARROW_FROM", arrow_from)
    assert list(read_text(VARIANTS[variant](TABLE))) == [WORK]


def test_a_long_table_with_no_rgb_is_read_the_quick_way(monkeypatch):
    text = "".join(line.rpartition(",")[0] + "\n" for line in TABLE.splitlines())
    expected = read_text(text)
    monkeypatch.setattr(box_reading, "ARROW_FROM", 0)
    monkeypatch.delattr(box_reading, "_one_by_one")
    assert read_text(text) == expected


FAULTS = [
    ("a,rect,0,0,95", "a,rect,0,0,1e999", "table.csv:2: the width '1e999' is not a number"),
    ("a,rect,0,0,95", "a,rect,nan,0,95", "table.csv:2: the x 'nan' is not a number"),
    ("a,rect,0,0,95", "a,rect,0,,95", "table.csv:2: the y is missing"),
    ("a,rect,0,0,95", 'a,rect,0,0,"1,095"', "could mean 1095 or 1.095"),
    ("a,rect,0,0,95", "a,rect,0,0,-95", "table.csv:2: this box has a negative size"),
    ("a,rect,0,0,95", "a,rect,0,0,1e20", "past the limit"),
    ("a,rect,0,0,95", ",rect,0,0,95", "the painting_id is missing"),
    ("v-line", "vline", "did you mean 'v-line'"),
    ("red", "green", "'green' is no color"),
    ("red", "none", "this rect has no color"),
    ("300,black", "300,red", "table.csv:5: this line is red"),
    ("#cc2314", "#cc23", "'#cc23' is no shade"),
    ("192.5,white", "192,5,white", "table.csv:3: this row has more cells"),
    (",15,blue,#1d3f96\n", ",1", "table.csv:7: this row has fewer cells"),
    ("height", "tall", "table.csv:1: the header has no column height"),
    ("rgb", "x", "two columns are called x"),
    (TABLE, "", "this is empty, or has no header"),
]


@pytest.mark.parametrize(("old", "new", "message"), FAULTS)
@pytest.mark.parametrize("arrow_from", [0, box_reading.ARROW_FROM])
def test_a_fault_is_named_with_its_line(old, new, message, arrow_from, monkeypatch):
    monkeypatch.setattr(box_reading, "ARROW_FROM", arrow_from)
    with pytest.raises(StijlError) as raised:
        read_text(TABLE.replace(old, new))
    assert message in str(raised.value)


def test_too_many_grid_points_are_refused():
    with pytest.raises(LimitError, match=r"table\.csv.*limit of 500"):
        read_text(HEADER + "".join(f"a,v-line,{3 * i},0,1,100,black,\n" for i in range(600)))


def test_damaged_tables_raise_only_our_errors():
    rng, refused = random.Random(1), 0
    for _ in range(300):
        letters = list(TABLE)
        for _ in range(rng.randint(1, 4)):
            letters[rng.randrange(len(HEADER), len(letters))] = rng.choice(["", "0", "9", "-", "e9", ",", '"', "\n"])
        try:
            is_legal(read_text("".join(letters)))
        except StijlError:
            refused += 1
    assert 0 < refused < 300


def test_a_long_table_streams_in_blocks(awkward, monkeypatch):
    text = written(awkward[:150])
    whole = read_text(text)
    monkeypatch.setattr(box_reading, "BLOCK", 20_000)
    monkeypatch.setattr(box_reading, "ARROW_FROM", 10_000)
    blocks = list(box_table.read(io.BytesIO(text.encode()), "table.csv"))
    assert len(blocks) > 3
    assert Batch.join(blocks) == whole
    assert Batch.join(blocks).info(149).source == whole.info(149).source
    with pytest.raises(StijlError, match="do not stand together"):
        read_text(by_feature(text))


def by_feature(text):
    return HEADER + "".join(sorted(text.splitlines(keepends=True)[1:], key=lambda row: row.split(",")[1]))


def test_rows_may_come_in_any_order(awkward):
    text = written(awkward[:20])
    shuffled = {work.id: work for work in read_text(by_feature(text))}
    assert all(work == shuffled[work.id] for work in read_text(text))


@pytest.mark.parametrize("title", ["=1+1", "'=x", "-5", "@a", 'a, "b"\nc', "コンポジション", "'t Gein"])
def test_the_info_table_keeps_all_of_an_info_as_text(title, tmp_path):
    about = {"year": 1935, "finished": 1942, "state": "earlier", "unit": "cm", "parent": "b", "change": title}
    work = WORK.with_info(
        id=title, title=title, palette={"blue": 0x0000AA, "lines": 0x222222}, meta={"k": title}, **about
    )
    assert through_files(work.batch, tmp_path)[0] == work
    for name in ("works.csv", "works-info.csv"):
        assert not any(f"{before}{sign}" in (tmp_path / name).read_text() for before in ",\n" for sign in "=-@")


def test_generated_works_share_their_info_again(awkward, tmp_path):
    run = Batch.sharing(read_text(written(awkward[:9])).geometry, Info("run", meta={"seed": "7"}), np.arange(5, 14))
    again = through_files(run, tmp_path)
    assert again == run
    assert len(again.infos) == 1


def test_a_user_s_info_table(tmp_path):
    (tmp_path / "my-features.csv").write_text(TABLE)
    (tmp_path / "my-info.csv").write_text(
        "List\nID;Title;Year;Width;Height;Museum\nz;;;;;\na;Één;1935–42;400;300;Gem\n"
    )
    assert read_path(tmp_path / "my-features.csv").info(0) == Info(
        "a", "Één", 1935, 1942, unit="mm", meta={"museum": "Gem"}
    )
    assert info_table.beside(tmp_path / "other.csv") is None
    assert [box_table.is_box_table(tmp_path / name) for name in ("my-features.csv", "my-info.csv")] == [True, False]


@pytest.mark.parametrize(
    ("rows", "message"),
    [("a,soon", ":2: the year 'soon'"), ("a,1930\na,1931", "two different"), ("a,1930,400,1e308", "past the limit")],
)
def test_a_fault_in_the_info_table_is_named(rows, message, tmp_path):
    (tmp_path / "my.csv").write_text(TABLE)
    (tmp_path / "my-info.csv").write_text(f"painting_id,year,width,height\n{rows}\n")
    with pytest.raises(StijlError, match=f"my-info.csv.*{message}"):
        read_path(tmp_path / "my.csv")


def test_half_a_letter_in_the_info_table_stays_as_it_was_typed(tmp_path):
    (tmp_path / "my.csv").write_text(TABLE)
    (tmp_path / "my-info.csv").write_text('id;meta\na;{"k": "\\ud800"}\n')
    assert read_path(tmp_path / "my.csv").info(0).meta == {"meta": '{"k": "\\ud800"}'}


def test_small_files_load_nothing_heavy():
    script = f"""
import io, sys
from stijl.grammar.formats import box_table, json_lines
[works] = box_table.read(io.BytesIO({TABLE.encode()!r}), "")
[works] = json_lines.read(io.BytesIO(json_lines.encode(works)), "")
box_table.encode(works)
print(*{{"numba", "pyarrow", "scipy"}} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
