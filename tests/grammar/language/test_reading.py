import io

import pytest

from stijl.grammar.batch import Batch, Paint, Piece
from stijl.grammar.errors import LimitError
from stijl.grammar.language import parsers, reading
from stijl.grammar.language.reading import parse, read
from stijl.grammar.sketch import EndPin, Length, Range
from stijl.grammar.words import BLUE, FILL_AFTER, FILL_BEFORE, GRAY, RED, X, Y

from support.language import EXAMPLE, SKETCH, composition, sketch


def test_a_composition_means_what_it_says():
    (work,) = parse(EXAMPLE, "card.stijl")
    assert (work.id, work.info.title, work.info.year, work.canvas) == ("card", "Card", 1939, (500, 600))
    assert work.pieces == [
        Piece(X, 50, 0, 216, 11),
        Piece(X, 111, 0, 600, 15),
        Piece(X, 381, 0, 600, 10),
        Piece(Y, 216, 0, 500, 14),
        Piece(Y, 551, 111, 500, 11),
    ]
    assert work.paints == [Paint(RED, 0, 0, 111, 216), Paint(BLUE, 381, 551, 500, 600)]
    assert work.info.names["q"] == (Y, 216)
    assert [str(place) for place in work.info.source.paints] == ["card.stijl:12:3", "card.stijl:13:3"]


@pytest.mark.parametrize(
    ("statement", "pieces"),
    [
        (
            "vertical at 30 width 4 from top to 50, width 6 from 50 to 70, from 90 to 100%",
            [(0, 50, 4), (50, 70, 6), (90, 200, 6)],
        ),
        ("vertical at 30 from top to 50, from 70 to 90 width 5%", [(0, 50, 5), (70, 90, 5)]),
        ("vertical at right - 70 from 90 to top", [(0, 90, 2)]),
        (
            "vertical at 30 from bottom gap 3 fill right to top gap 1% fill left",
            [(0, 200, 2, 2, 3, FILL_BEFORE, FILL_AFTER)],
        ),
    ],
)
def test_stretches(statement, pieces):
    assert parse(composition(statement))[0].pieces == [Piece(X, 30, *piece) for piece in pieces]


@pytest.mark.parametrize(
    "name", ["x", "y", "red", "red2", "title", "width", "to", "gap", "atlas", "fromage", "in", "é"]
)
def test_keywords_can_be_names(name):
    text = composition(
        f"horizontal at 9 from {name} to right", f"vertical {name} at 30", f"red from {name} to 40, 0 to 9"
    )
    (work,) = parse(text)
    assert (work.pieces[0].start, work.paints[0].left) == (30, 30)


@pytest.mark.parametrize(
    "retyped",
    [
        "\ufeff" + EXAMPLE.replace("\n", "\r\n"),
        EXAMPLE.replace("\n", "\r"),
        EXAMPLE.upper().replace('"CARD"', '"Card"'),
        EXAMPLE.replace(" ", "\t"),
        EXAMPLE.replace(" ", "\xa0"),
        EXAMPLE.replace('"Card"', "“Card”").replace(" x ", "×"),
        EXAMPLE.replace('"Card" {', "'Card'\n\n{").replace(" x ", "x").replace("bottom\n}\n", "bottom }"),
        "stijl 1\n" + EXAMPLE.replace("10%", "10 %"),
    ],
)
def test_text_as_people_type_it(retyped):
    assert parse(retyped) == parse(EXAMPLE) == Batch.join(read(io.BytesIO(retyped.encode()), "card.stijl"))


def test_facts_and_units():
    (work,) = parse(
        "composition {\ncanvas 42cm x 594 mm\nid b 1 # note\nyear 1935-1942\nmeta url http://a/#b\nmeta ink #aabbcc\n"
        "palette Grey #888, lines #222222\nvertical at 1 in\ngrey #cc2314 from 0 to 1, 0 to 1\n}"
    )
    assert (work.canvas, work.info.unit, work.pieces[0].at) == ((420, 594), "mm", 25.4)
    assert (work.id, work.info.year, work.info.finished) == ("b 1", 1935, 1942)
    assert work.info.meta == {"url": "http://a/#b", "ink": "#aabbcc"}
    assert work.info.palette == {"gray": 0x888888, "lines": 0x222222}
    assert work.paints == [Paint(GRAY, 0, 0, 1, 1, 0xCC2314)]


def test_made_up_ids_avoid_stated_ones():
    assert parse(EXAMPLE * 2 + composition("id card")).ids == ["card-2", "card-3", "card"]


def test_a_long_chain_of_names_needs_no_recursion():
    chain = [f"x n{i} at n{i + 1}" for i in range(5000)]
    assert parse(composition(*chain, "x n5000 at 7"))[0].points[X] == [0, 7, 100]


def test_a_stream_gives_batches_before_it_ends(monkeypatch):
    monkeypatch.setattr(reading, "BATCH_LINES", 100)
    file = io.BytesIO(EXAMPLE.encode() * 200)
    batches = read(file, "big.stijl")
    first = next(batches)
    assert file.tell() < len(file.getvalue()) / 2
    assert Batch.join([first, *batches]) == parse(EXAMPLE * 200)


def test_a_sketch_means_what_it_says():
    found = parse(SKETCH)
    number = {point.name: i for i, point in enumerate(found.points)}
    assert (found.style, found.info.unit, found.text) == ("classic", "mm", SKETCH)
    assert found.canvas == (Range.fixed(600), Range(Length(400), Length(800), Length(100)))
    assert found.points[number["a"]].at == Range(Length(0, 0.25), Length(0, 0.4))
    assert found.points[number["p"]].at is None
    assert found.points[number["q"]][:4] == (Y, Range(Length(20), Length(40)), "q", ((number["p"], 1),))
    assert found.lines[2][1:4] == (EndPin(None), EndPin(number["right"], Range.fixed(5), FILL_BEFORE), Range.fixed(10))
    assert (found.colors[0].colors, found.colors[0].clear) == ((RED, BLUE), True)
    assert [rule.factor for rule in found.rules] == [None, 3]


def test_equal_positions_in_a_sketch_are_one_grid_point():
    found = parse(sketch("vertical at 50 segments ?", "any from 50% to 100, 0 to bottom"))
    assert found.colors[0][1:5] == (found.lines[0].point, 2, 1, 3)


def test_a_stepped_offset_counts_from_its_name():
    assert parse(sketch("x a at right - 20..45 step 10")).points[-1].at == Range(Length(-40), Length(-20), Length(10))


def test_the_parser_is_never_cached_where_others_can_write(tmp_path, monkeypatch):
    monkeypatch.setenv("STIJL_CACHE", str(tmp_path))
    (folder := tmp_path / "parsers").mkdir()
    for mode, files in ((0o777, 0), (0o700, 1)):
        folder.chmod(mode)
        assert parsers.build_parser("rules").parse("1") == "1"
        assert len(list(folder.iterdir())) == files


def test_the_parser_needs_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("STIJL_CACHE", str(tmp_path / "file"))
    assert parsers.build_parser("rules").parse("1") == "1"


@pytest.mark.parametrize("stretch", ["from 0 to 50, width 7", "width 7, from 0 to 50", "from 0 to 50 width 7"])
def test_a_comma_beside_the_one_width_makes_no_second_line(stretch):
    assert parse(composition(f"vertical at 30 {stretch}"))[0].pieces == [Piece(0, 30, 0, 50, 7)]


def test_a_comment_may_start_with_a_word_that_is_also_a_shade():
    assert parse(composition("#facade of a house")) == parse(composition())


def test_escaped_halves_of_a_letter_are_joined_and_a_half_alone_is_replaced():
    assert parse(composition(r'change "\ud83d\udfe5 \ud83d"'))[0].info.change == "🟥 \ufffd"


def test_the_work_with_too_many_grid_points_is_the_one_named():
    crowded = composition(*(f"vertical at {n / 10}" for n in range(1, 600)))
    with pytest.raises(LimitError, match="grid points") as caught:
        parse(f"{composition()}\n{crowded}\n{composition()}")
    assert caught.value.place.line == 4
