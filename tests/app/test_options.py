"""Each option takes effect or is refused."""

import shlex

import pytest

import stijl

from support.works import TEXT, one, snapshot

SETTINGS = {
    "size": 300,
    "dpi": 20,
    "palette": "primary",
    "bleed": "30mm",
    "annotate": True,
    "cut": True,
    "sheet": True,
    "columns": 1,
    "captions": False,
    "masks": True,
    "stretch": True,
}
CLOSED = "sketch {\n only\n canvas 100 x 100\n vertical at 20..80 step 10\n horizontal at 50\n}\n"


def test_no_setting_is_left_out_here():
    assert set(SETTINGS) == set(vars(stijl.Drawing()))


@pytest.mark.parametrize("stem", ["all", "{id}"])
@pytest.mark.parametrize("suffix", ["stijl", "csv", "jsonl", "parquet", "tar", "npy", "svg", "png", "pdf"])
def test_a_setting_changes_the_output_or_is_refused(tmp_path, stem, suffix):
    def written(folder, **settings):
        stijl.save([one(), one(id="two")], tmp_path / folder / f"{stem}.{suffix}", stijl.Drawing(**settings))
        return snapshot(tmp_path / folder)

    plain, has_sheet = written("plain"), stem == "all" and suffix in ("svg", "png")
    for name, value in SETTINGS.items():
        try:
            assert written(name, **{name: value}) != plain or (name == "sheet" and has_sheet), name
        except stijl.StijlError as error:
            assert name in error.message and not (tmp_path / name).exists()


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("render w.stijl --masks -o m/{id}.png", "--masks"),
        ("generate --size 64", "--size"),
        ("generate closed.stijl --style late", "a style"),
        ("generate --jobs 2 --scheduler inproc://none -o x.jsonl", "--jobs"),
        ("convert w.csv --moves --format jsonl", "--format"),
        ("convert w.csv --moves --size 64", "--size"),
        ("describe w.stijl --style late", "--style"),
        ("describe w.stijl --json -o x.csv", "--json"),
        ("compare w.stijl w.stijl --palette primary", "--palette"),
        ("compare w.stijl w.stijl --columns 2 -o x.png", "--columns"),
        ("compare w.stijl w.stijl --top 3 --tolerance 5%", "--tolerance"),
        ("transform w.stijl --mirror h --no-captions", "--no-captions"),
    ],
)
def test_an_option_with_no_effect_is_refused(cli, tmp_path, command, option):
    (tmp_path / "w.stijl").write_text(TEXT, encoding="utf-8")
    (tmp_path / "closed.stijl").write_text(CLOSED)
    stijl.save(one(), tmp_path / "w.csv")
    before, result = snapshot(tmp_path), cli(*shlex.split(command))
    assert (result.returncode, result.stdout, snapshot(tmp_path)) == (2, "", before)
    assert f"{option} has no effect" in result.stderr


def test_a_style_may_judge_a_closed_sketch(tmp_path):
    with pytest.raises(stijl.StijlError, match="a style has no effect"):
        stijl.generate(CLOSED, style="late")
    for settings in ({"filter": True}, {"require": "score >= 0"}, {"scores": True}):
        assert stijl.generate_to(tmp_path / "w.parquet", CLOSED, style="late", seed=1, **settings).works == 1
