import io

import pytest

from stijl.grammar.errors import LimitError, StijlError
from stijl.grammar.formats.tables import MAX_LINE, read_table


def rows(content):
    return list(read_table(io.BytesIO(content), "t.csv", ["id", "size"]))


@pytest.mark.parametrize(
    ("separator", "cell", "value"),
    [
        (",", "1.250", 1.25),
        (";", "1,250", 1.25),
        (",", '"12,5"', 12.5),
        (";", "12.5", 12.5),
        (",", "1 250", 1250),
        (",", '"1,250.5"', 1250.5),
        (";", "1.250,5", 1250.5),
        (";", "1.250.000", 1_250_000),
        ("\t", "−1E2", -100),
    ],
)
def test_a_number_with_one_meaning_is_read(separator, cell, value):
    assert rows(f"ID{separator}Size\na{separator}{cell}".encode())[0].number("size") == value


@pytest.mark.parametrize("content", [b'id,size\na,"1,250"', b"id;size\na;1.250", b"id\tsize\na\t1,250"])
def test_a_number_with_two_meanings_is_refused(content):
    with pytest.raises(StijlError, match=r"t\.csv:2: the size '1.250' could mean 1250 or 1.250"):
        rows(content)[0].number("size")


def test_a_row_knows_its_line_after_a_cell_of_several():
    found = rows(b'Sizes, 1930\n\nid,size,Long Note\na,1,"x\ny"\n\nb,2\n')
    assert [(row.place.line, row.text("painting_id"), row.text("long_note")) for row in found] == [
        (4, "a", "x\ny"),
        (7, "b", ""),
    ]


def test_another_encoding_is_refused_with_what_to_do():
    with pytest.raises(StijlError, match=r"(?s)t\.csv:2: this is not UTF-8.*CSV UTF-8"):
        rows("id,size\nÉ,1".encode("cp1252"))


def test_an_unclosed_quotation_mark_does_not_swallow_the_rows_after_it():
    with pytest.raises(StijlError, match="quotation mark"):
        rows(b'id,size,title\na,1,"Tableau\nb,2,Study\n')


def test_a_very_long_line_is_refused():
    with pytest.raises(LimitError):
        rows(b"x" * (MAX_LINE + 1))
