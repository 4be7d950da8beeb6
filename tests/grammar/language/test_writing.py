import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stijl
from stijl.grammar.batch import Batch, Composition, NamedPoints
from stijl.grammar.errors import StijlError
from stijl.grammar.info import Comments, Info
from stijl.grammar.language import texts
from stijl.grammar.language.literals import number_text
from stijl.grammar.language.reading import parse
from stijl.grammar.language.writing import HEADER, encode, write, write_each

from support.language import EXAMPLE, works


@given(st.lists(works, max_size=3, unique_by=lambda work: work.id))
def test_any_batch_comes_back_unchanged_and_formatted(chosen):
    batch = Batch.join(chosen)
    text = write(batch)
    assert parse(text) == batch
    assert stijl.format_source(text) == text
    assert (HEADER * batch.is_plain.all().item() + encode(batch)).decode() == text
    assert [parse(each)[0] for each in write_each(batch)] == chosen


def test_real_paintings_come_back_unchanged(data):
    for batch in (stijl.datasets.paper(), stijl.datasets.catalogue(), stijl.datasets.fp26()):
        assert parse(write(batch)) == batch


def test_names_and_comments_are_written():
    work = parse(EXAMPLE)[0].with_info(comments=Comments("from a photograph", {1: "faint\n}"}, {1: "or black"}))
    text = write(work.batch)
    assert "  vertical   b at 111 width 15  # faint }\n" in text
    assert "  blue from c to right, r to bottom  # or black\n" in text
    assert "{\n  # from a photograph\n" in text
    assert parse(text)[0].info.names == work.info.names


def test_generated_works_keep_their_numbers_and_their_sketchs_names():
    geometry = parse(EXAMPLE * 2).geometry
    named = {"x1": NamedPoints(0, np.array([111.0, np.nan]))}
    batch = Batch(geometry, [Info(id="faux", meta={"seed": "1"})], np.zeros(2, int), np.array([7, 9]), named)
    back = parse(write(batch))
    assert back == batch
    assert back.info(0).names["x1"] == (0, 111)
    assert back.info(0).names["x1_"] == (0, 50)


def test_a_repeated_id_is_numbered(caplog):
    assert parse(write(Batch.join([parse(EXAMPLE)] * 3))).ids == ["card", "card-2", "card-3"]
    assert "'card-2'" in caplog.text


def test_a_number_that_could_not_be_read_is_not_written():
    with pytest.raises(StijlError, match="inf"):
        write(Composition.build((1.0, np.inf)).batch)


def test_many_numbers_are_spelled_as_few_are():
    chance = np.random.default_rng(0)
    numbers = chance.uniform(-1, 1, 2 * texts.ARROW_FROM) * 10.0 ** chance.integers(-9, 13, 2 * texts.ARROW_FROM)
    numbers[::3] = numbers[::3].round()
    assert texts.spelled(numbers).texts.tolist() == [number_text(number) for number in numbers.tolist()]


def test_a_canvas_that_could_not_be_read_back_is_not_written():
    with pytest.raises(StijlError, match="no size"):
        write(Composition.build((0, 10)).batch)
