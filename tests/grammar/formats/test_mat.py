import io

import numpy as np
import pytest
from scipy.io import savemat

from stijl.grammar.batch import Batch, Paint, Piece
from stijl.grammar.errors import StijlError
from stijl.grammar.formats import mat
from stijl.grammar.words import HORIZONTAL, RED, VERTICAL, WHITE

REP = {
    "xmax": 201,
    "ymax": 256,
    "v_pts": [1, 51, 201],
    "h_pts": [1, 101, 256],
    "v_ext": [[1, 3]] * 3,
    "v_thick": [0, 4, 0],
    "h_ext": [[1, 3, 0, 0], [2, 3, 2, 3], [1, 3, 0, 0]],
    "h_thick": [[0, 0], [6, 6], [0, 0]],
    "rect": [[1, 2, 1, 3], [2, 3, 1, 2], [2, 3, 2, 3]],
    "rect_colors": [2, 1, 1],
}


def file_of(names=("No.21930-1932",), labels=(1,), **changes):
    file, reps = io.BytesIO(), np.empty(len(names), [(key, object) for key in REP])
    reps[:] = tuple(np.array(value) for value in (REP | changes).values())
    savemat(file, {"names": np.array(names, object), "labels": labels, "reps": reps})
    return file.getvalue()


def read(content):
    return Batch.join(mat.read(io.BytesIO(content), "w.mat"))


def test_positions_count_from_0_and_a_repeated_line_is_one():
    [work] = read(file_of())
    assert work.canvas == (200, 255)
    assert work.pieces == [Piece(VERTICAL, 50, 0, 255, 4), Piece(HORIZONTAL, 100, 50, 200, 6)]
    assert work.paints[:2] == [Paint(RED, 0, 0, 50, 255), Paint(WHITE, 50, 0, 200, 100)]
    assert (work.info.title, work.info.year, work.info.finished) == ("No. 2", 1930, 1932)


def test_ids_are_unique():
    works = read(file_of(["StudyWithRed1930"] * 3 + ["Untitled"], [1, -1, 1, 1]))
    assert works.ids == ["study-with-red-1930", "study-with-red-1930-earlier", "study-with-red-1930.2", "untitled"]


@pytest.mark.parametrize(
    "changes", [{"rect": [[0, 2, 1, 3]] * 3}, {"rect_colors": [9, 1, 1]}, {"xmax": np.nan}, {"v_ext": [1, 3]}]
)
def test_a_file_with_other_content_is_refused(changes):
    with pytest.raises(StijlError, match=r"w\.mat: this MATLAB file does not hold paintings"):
        read(file_of(**changes))


@pytest.mark.parametrize("length", [0, 50, 200, 600])
def test_a_file_that_is_cut_short_is_refused(length):
    with pytest.raises(StijlError, match=r"w\.mat: this"):
        read(file_of()[:length])


def test_a_file_that_crashes_scipy_is_refused():
    one_number = bytes([12, 0, 0, 0, 8, 0, 0, 0])  # a tag: the type int64, and 8 bytes
    with pytest.raises(StijlError, match="damaged"):
        read(file_of().replace(one_number, b"\0" + one_number[1:], 1))
