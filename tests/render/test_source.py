import io
from xml.etree import ElementTree

import pytest

import stijl
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError
from stijl.render.source import read

from support.pictures import poster

TITLES = ['</title><script>alert("x")</script> & ]]> -->', "构图 Композиция تكوين", "%s %g {0}", "a\0b\r\x1b\uffff"]


def read_back(svg):
    return Batch.join(read(io.BytesIO(svg), "a.svg"))


@pytest.mark.parametrize("settings", [{}, {"cut": True}, {"annotate": True}, {"sheet": True}, {"palette": "primary"}])
@pytest.mark.parametrize("title", TITLES)
def test_a_work_comes_back_and_its_title_stays_text(title, settings):
    work = poster(title=title, meta={"note": title}, palette={"red": 0x123456})
    svg = stijl.draw(work, "svg", **settings)
    tags = {element.tag.split("}")[1] for element in ElementTree.fromstring(svg).iter()}
    assert tags <= {"svg", "title", "desc", "metadata", "source", "g", "path", "rect", "text"}
    assert read_back(svg) == work.batch


def test_a_sheet_comes_back_after_another_program_has_saved_it():
    works = Batch.join([poster(id="a"), poster(id="b", year=1930)])
    assert read_back(ElementTree.tostring(ElementTree.fromstring(stijl.draw(works, "svg")), "utf-16")) == works


def test_real_paintings_come_back(data):
    works = stijl.datasets.catalogue()
    assert read_back(stijl.draw(works, "svg")) == works


def test_a_mistake_in_the_source_is_placed_in_the_file():
    svg = stijl.draw(poster(title="A"), "svg").replace(b"canvas", b"canvass")
    with pytest.raises(StijlError) as raised:
        read_back(svg)
    assert b"canvass" in svg.splitlines()[raised.value.place.line - 1]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no whole SVG"),
        (b"\x89PNG\r\n", "no whole SVG"),
        (b'<?xml version="1.0" encoding="nonsense"?><svg/>', "no whole SVG"),
        (b"<svg><metadata>", "no whole SVG"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "carries no composition"),
        (b'<!DOCTYPE svg [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><svg>&b;</svg>', "XML entity"),
        (b'<!DOCTYPE svg [<!ENTITY a SYSTEM "other.txt">]><svg>&a;</svg>', "XML entity"),
    ],
)
def test_other_files_are_refused(content, words):
    with pytest.raises(StijlError, match=words):
        read_back(content)
