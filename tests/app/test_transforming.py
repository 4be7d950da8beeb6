import io
from collections import Counter

import numpy as np
import pytest
from PIL import Image

import stijl
from stijl import datasets
from stijl.grammar.errors import IllegalError, LimitError
from stijl.grammar.structure import structure
from stijl.grammar.words import BLUE, NO_SHADE, RED, YELLOW

STUDY = """composition "Study" {
  id study
  canvas 500 x 600 mm
  palette red #ff5a1f
  vertical   a at 130 width 12 from top gap 20 fill right to bottom
  vertical   b at 440 width 10 from p to bottom
  horizontal p at 410 width 16
  horizontal q at 170 width 20 from left to a
  horizontal r at 520 width 14 from b to right gap 8 fill below
  horizontal s at 200 width 10 from a to right
  red #cc2314 from a to right, top to s
  blue #102080 from left to a, p to bottom
  yellow from b to right, r to bottom
}"""


@pytest.fixture
def study():
    return stijl.parse(STUDY)


@pytest.fixture(params=["generated", "real"])
def works(request):
    if request.param == "generated":
        return stijl.generate(n=60, seed=3, filter=False)
    request.getfixturevalue("data")
    return stijl.Batch.join([datasets.catalogue(), datasets.paper(), datasets.fp26()])


def pixels(work):
    return np.array(Image.open(io.BytesIO(stijl.draw(work, size=600))).convert("RGB"))


def orders(work):
    parts = structure(work.batch)
    return Counter(parts.strokes[["seam", "order"]].tolist()), Counter(parts.cells[["color", "order"]].tolist())


@pytest.mark.parametrize(
    ("change", "times", "suffix"),
    [({"turn": 90}, 4, "stijl"), ({"mirror": "h"}, 2, "parquet"), ({"mirror": "v"}, 2, "jsonl")],
)
def test_a_full_circle_through_files_gives_back_every_work_and_keeps_orders(works, change, times, suffix, tmp_path):
    results, expected = works, [*map(orders, works)]
    for _ in range(times):
        stijl.save(stijl.transform(results, **change), tmp_path / f"step.{suffix}")
        results = stijl.load(tmp_path / f"step.{suffix}")
        assert [*map(orders, results)] == expected
    assert [work.id for work, result in zip(works, results, strict=True) if not work.same_geometry(result)] == []


@pytest.mark.parametrize(
    ("change", "of_pixels"),
    [
        ({"mirror": "h"}, np.fliplr),
        ({"mirror": "v"}, np.flipud),
        *(({"turn": 90 * n}, lambda image, n=n: np.rot90(image, -n)) for n in (1, 2, 3, -1)),
        ({"mirror": "h", "turn": 90}, lambda image: np.rot90(np.fliplr(image), -1)),
    ],
)
def test_the_picture_is_mirrored_or_turned_with_its_gaps(study, change, of_pixels):
    assert np.array_equal(pixels(stijl.transform(study, **change)), of_pixels(pixels(study)))


def test_names_and_palette_follow(study):
    (work,) = stijl.transform(study, move="a=+2%", turn=90, canvas="30x25cm")
    assert (work.info.names["a"], work.info.names["p"]) == ((1, 7.0), (0, 9.5))
    assert (work.info.unit, work.info.palette, work.info.parent) == ("cm", study[0].info.palette, "study")
    assert work.info.change == "move a=+2%, turn 90, canvas 30x25cm"
    assert {(piece.width, piece.start_gap + piece.end_gap) for piece in work.pieces} >= {(0.6, 1.0), (0.7, 0.4)}


def test_a_swapped_area_takes_the_works_shade_of_its_new_colour(study):
    (work,) = stijl.transform(study, swap="Red:yellow:blue")
    assert [(paint.color, paint.shade) for paint in work.paints] == [
        (YELLOW, NO_SHADE),
        (RED, 0xCC2314),
        (BLUE, 0x102080),
    ]


def test_white_can_be_swapped(study):
    before, after = stijl.describe(study), stijl.describe(stijl.transform(study, swap="white:red"))
    assert [*after["share_red"], *after["share_white"]] == pytest.approx([*before["share_white"], *before["share_red"]])


def test_lists_give_every_combination_once(study):
    results = stijl.transform(
        [study, study], move=["a=-2%..+2% step 2%", "p=400,+1cm"], mirror=["none", "h"], turn="0,90,450"
    )
    assert len(results) == len(set(results.ids)) == 2 * 3 * 2 * 2 * 2
    assert len({(work.canvas, tuple(work.pieces)) for work in results}) == 24


def test_unnamed_lines_go_by_their_written_names_or_positions(study):
    unnamed, expected = study[0].with_info(names={}), stijl.transform(study, move={"b": "-7.5"})[0]
    for move in ("x2=-7.5", "x@440=432.5"):
        assert stijl.transform(unnamed, move=move)[0].same_geometry(expected)


@pytest.mark.parametrize(("target", "written"), [(200, "at s"), (300, "at 300")])
def test_a_line_may_meet_or_pass_one_that_is_not_beside_it(study, target, written):
    (moved,) = stijl.transform(study, move=f"q={target}")
    assert moved.same_geometry(stijl.parse(STUDY.replace("q at 170", f"q {written}"))[0])


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("a=+70%", "study: moving a from 130 to 480 would cross b, at 440"),
        ("p=520", "would meet r"),
        ("p=100", "would cross s"),
        ("a=-131", "would cross the left edge"),
        (["a=300", "b=290"], "would cross b"),
    ],
)
def test_a_move_across_a_neighbour_is_refused_by_name(study, move, words):
    with pytest.raises(IllegalError, match=words):
        stijl.transform(study, move=move)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, "no change"),
        ({"turn": 45}, "cannot be turned"),
        ({"mirror": "d"}, "no way to mirror"),
        ({"swap": "red"}, "no swap"),
        ({"swap": "red:bleu"}, "did you mean 'blue'"),
        ({"canvas": "0x5"}, "no canvas"),
        ({"move": "+5"}, "names no line"),
        ({"move": "a=far"}, "no way to move"),
        ({"move": "A=+5"}, "did you mean 'a'"),
        ({"move": "left=+5"}, "canvas edge"),
        ({"move": "a=+5,x@130=+6"}, "name one line"),
        ({"move": "a=1..9 step 0"}, "is empty"),
    ],
)
def test_mistakes_are_named(study, change, words):
    with pytest.raises(stijl.StijlError, match=words):
        stijl.transform(study, **change)


def test_too_many_combinations_are_refused(study):
    with pytest.raises(LimitError, match="10,000"):
        stijl.transform(study, move="a=1..999999999 step 0.001")


def test_the_command_writes_illegal_results_but_nothing_after_a_refusal(cli, tmp_path):
    (tmp_path / "study.stijl").write_text(STUDY)
    result = cli("transform", "study.stijl", "--move", "a=0,435", "-o", "out.jsonl")
    assert (result.returncode, "study-a-at-435 is illegal" in result.stderr) == (1, True)
    assert [work.info.change for work in stijl.load(tmp_path / "out.jsonl")] == ["none", "move a=435"]
    assert cli("transform", "study.stijl", "--move", "a=0,450", "-o", "no.jsonl").returncode == 1
    assert not (tmp_path / "no.jsonl").exists()
