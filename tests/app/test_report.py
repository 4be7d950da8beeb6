"""`stijl report`."""

import base64
import csv
import io
import re
from dataclasses import replace

import pytest
from PIL import Image

import stijl
from stijl.api import reporting
from stijl.engine.extraction.doubts import Doubt, with_doubts

from support.judge import LATE_STUDY
from support.studio import chromium

TITLE = '=1+1 <script>alert("x")</script><img src=x>'
LOOSE = "composition {\nid loose\ncanvas 400 x 400\nvertical a at 120\nhorizontal p at 260 from a to 330\n}"
RULES = "sketch {\nrequire count(red) == 1\nrequire count(lines) <= 3\n}"


@pytest.fixture
def study():
    return stijl.parse(LATE_STUDY)[0]


@pytest.fixture
def folder(tmp_path, study, monkeypatch):
    monkeypatch.setenv("STIJL_DATA", str(tmp_path / "none"))
    (folder := tmp_path / "private").mkdir()
    stijl.save(study, folder / "good.png")
    stijl.save(stijl.parse(LOOSE), folder / "loose.png")
    Image.new("RGB", (200, 200), "green").save(folder / "lawn.jpg")
    (folder / "torn.jpg").write_bytes(b"no picture")
    return folder


def rows_of(text):
    return {row["file"] or row["id"]: row for row in csv.DictReader(io.StringIO(text))}


def test_a_folder_gets_a_row_for_each_picture(cli, folder, tmp_path):
    (tmp_path / "rules.stijl").write_text(RULES)
    (tmp_path / "info.csv").write_text("file;year\ngood.png;1921\n")
    done = cli("report", folder, "--rules", "rules.stijl", "--info", "info.csv", "-o", "report.csv")
    assert done.returncode == 2 and "torn.jpg" in done.stderr
    rows = rows_of((tmp_path / "report.csv").read_text())
    verdicts = {"good.png": "legal", "lawn.jpg": "out-of-scope", "loose.png": "illegal", "torn.jpg": "unreadable"}
    assert {file: row["verdict"] for file, row in rows.items()} == verdicts
    good, scores = rows["good.png"], stijl.score(stijl.load(folder / "good.png"))
    assert (float(good["score"]), int(good["begun"])) == (pytest.approx(scores["score"][0]), scores["begun"][0])
    assert (good["year"], good["typical"], good["nearest"]) == ("1921", "False", "")
    assert good["rules_passed"] == "count(red) == 1" and "count(lines) is 7" in good["rules_failed"]
    assert "hanging-line" in rows["loose.png"]["violations"]
    assert all("cannot authenticate" in row["note"] for row in rows.values())


def test_the_page_stands_alone_and_keeps_text_as_text(folder, study, program, tmp_path):
    found = stijl.report([folder, study.with_info(title=TITLE)], tmp_path / "report.html", rules=RULES)
    assert "private" not in found.html() + found.csv()
    assert rows_of(found.csv())[study.id]["title"] == f"'{TITLE}"
    with chromium(program("chromium")) as browser:
        page, fetched = browser.new_page(viewport={"width": 400, "height": 800}), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        assert [url for url in fetched if not url.startswith("data:")] == [page.url]
        assert page.locator("script").count() == 0 and TITLE in page.locator("h2").last.inner_text()
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 5
        assert page.evaluate("document.documentElement.scrollWidth") == 400
        assert "cannot authenticate" in page.locator(".finding").inner_text()


def test_no_metadata_of_a_photograph_is_handed_over(study, tmp_path):
    exif = Image.Exif()
    exif[0x010E] = "12 Secret Street"
    Image.open(io.BytesIO(stijl.draw(study))).convert("RGB").save(tmp_path / "a.jpg", exif=exif, quality=95)
    jpegs = re.findall(r"image/jpeg;base64,([^\"]+)", stijl.report(tmp_path / "a.jpg").html())
    assert len(jpegs) == 2 and not any(b"Secret" in base64.b64decode(jpeg) for jpeg in jpegs)


def test_a_doubt_makes_the_verdict_unsure_until_its_part_is_corrected(folder):
    read = stijl.extract(folder / "loose.png", canvas=(400, 400))
    doubt = Doubt("the line may run on", 0.6, (300, 250, 400, 270), part="horizontal", decisive=True, key="doubt-1")
    doubted = with_doubts(read.composition, [doubt])
    mended = doubted.with_parts(pieces=[piece._replace(end=400) for piece in doubted.pieces])
    subjects = [stijl.Photographed(folder / "loose.png", replace(read, composition=work)) for work in (doubted, mended)]
    found = stijl.report(subjects)
    assert [(entry.verdict, len(entry.doubts)) for entry in found.entries] == [("unsure", 1), ("legal", 0)]
    assert found.html().count("the line may run on") == 1 and found.status == 0


def test_the_nearest_painting_is_named_if_they_are_at_hand(data):
    painting = stijl.datasets.paintings(["b212"])[0].with_info(id="mine")
    found = stijl.report(stijl.transform(painting, mirror="h"))
    assert (found.table()["nearest"], found.table()["distance"]) == (["b212"], [pytest.approx(0, abs=0.05)])
    assert "likely the same composition" in found.html()


def test_a_work_that_cannot_be_scored_costs_the_others_nothing(study):
    found = stijl.report([study, study.with_parts(canvas=(0, 0)), study, study.with_parts(lozenge=True)])
    assert [score is not None for score in found.table()["score"]] == [True, False, True, False]
    assert "its canvas has no size" in found.html() and "lozenge" in found.entries[-1].reason


def test_bad_usage_writes_nothing(study, tmp_path, monkeypatch):
    stijl.save(study, table := tmp_path / "work.csv")
    before = table.read_bytes()
    monkeypatch.setattr(reporting, "MAX_ENTRIES", 2)
    for inputs, out, message in (
        (table, table, "never overwritten"),
        (table, tmp_path / "out.pdf", "cannot be written in this format"),
        (tmp_path / "missing.jpg", tmp_path / "out.html", "No such file"),
        ([study] * 3, tmp_path / "out.html", "the limit is 2"),
    ):
        with pytest.raises(stijl.StijlError, match=message):
            stijl.report(inputs, out)
    assert table.read_bytes() == before and not list(tmp_path.glob("out*"))
