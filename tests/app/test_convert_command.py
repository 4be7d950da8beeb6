import stijl

from support.scale import contents, work, works


def test_one_bad_file_does_not_stop_the_rest(tmp_path, cli):
    stijl.save(works("a", "b"), tmp_path / "good.jsonl")
    (tmp_path / "bad.jsonl").write_text("{")
    result = cli("convert", "missing.jsonl", "bad.jsonl", "good.jsonl", "-o", "all.jsonl")
    assert (result.returncode, result.stderr.count("error:")) == (2, 2)
    assert stijl.load(tmp_path / "all.jsonl") == works("a", "b")
    assert cli("convert", "missing.jsonl", "bad.jsonl", "-o", "none.jsonl").returncode == 2
    assert not (tmp_path / "none.jsonl").exists()


def test_text_goes_through_standard_input_and_output(tmp_path, cli):
    stijl.save(works("a", "b"), tmp_path / "works.jsonl")
    result = cli("convert", "-", "--select", "b", input=(tmp_path / "works.jsonl").read_text())
    assert (stijl.parse(result.stdout), result.stderr) == (works("a", "b")[1:], "")


def test_neither_an_input_nor_its_info_table_is_overwritten(tmp_path, cli):
    stijl.save(work(), tmp_path / "works.csv")
    before = contents(tmp_path)
    for source, out in [(".", "works.csv"), ("works.csv", "works-info.csv")]:
        result = cli("convert", source, "-o", out)
        assert (result.returncode, "never overwritten" in result.stderr) == (2, True)
    assert contents(tmp_path) == before


def test_moves_lists_what_was_snapped(tmp_path, cli):
    rows = ["a,rect,0,0,47,100,red,#ff0000", "a,v-line,48,0,4,100,black,#000000", "a,rect,52,0,48,100,white,#ffffff"]
    (tmp_path / "a.csv").write_text("\n".join(["painting_id,feature,x,y,width,height,color,rgb", *rows]))
    assert cli("convert", "a.csv", "--moves").stdout.split()[7:] == ["a.csv", "a", "2", "rect", "right", "47", "48"]
