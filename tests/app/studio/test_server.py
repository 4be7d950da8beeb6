import dataclasses
import json
import socket
import subprocess
import sys
import time

import pytest

import stijl
from stijl.grammar.language.writing import write
from stijl.studio.facts import facts
from stijl.studio.limits import MAX_PHOTOGRAPH_BYTES, MAX_REQUEST_BYTES, MAX_TEXT_BYTES
from stijl.studio.problems import of_error
from stijl.studio.styles import Styles
from stijl.studio.variations import vary

from support.studio import PATIENCE, POSTER, SKETCH, serving


@pytest.mark.parametrize("host", ["example.test", "127.0.0.1.example.test", "localhost.example.test:80", ""])
def test_a_foreign_host_is_refused(studio, host):
    assert studio.request("GET", "/", Host=host).status == 403
    assert studio.request("POST", "/api/read", "{}", Host=host, Origin=f"http://{host}").status == 403


@pytest.mark.parametrize("origin", ["http://example.test", "http://127.0.0.1:1", "null", None])
def test_a_foreign_origin_is_refused(studio, origin):
    file = studio.ask("start")["file"]
    details = json.dumps({"path": file["path"], "text": "lost", "stamp": file["stamp"]})
    assert studio.request("POST", "/api/save", details, **({"Origin": origin} if origin else {})).status == 403
    assert studio.file.read_text() == POSTER


def test_no_socket_opens(studio):
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec_WebSocket_Version": "13"}
    response = studio.request("GET", "/", **upgrade, Sec_WebSocket_Key="A" * 22 + "==", Origin="http://example.test")
    assert response.status == 403


def test_the_page_may_load_nothing_from_elsewhere(studio):
    response = studio.request("GET", "/", Host=f"localhost:{studio.port}")
    assert response.status == 200
    assert response.headers["Content-Security-Policy"].startswith("default-src 'self';")


@pytest.mark.parametrize(("path", "limit"), [("upload", MAX_PHOTOGRAPH_BYTES), ("view", MAX_REQUEST_BYTES)])
def test_a_request_past_its_limit_is_refused_unread(studio, path, limit):
    assert studio.request("POST", f"/api/{path}", Origin=studio.address, Content_Length=limit + 1).status == 413


def test_a_photograph_may_be_larger_than_other_requests(studio):
    response = studio.request("POST", "/api/upload", bytes(MAX_REQUEST_BYTES + 1), Origin=studio.address)
    assert b"no JPEG" in response.content


@pytest.mark.parametrize("body", ["", "[]", "{}", '{"text": 1}', '{"text": "", "file": "x"}'])
def test_a_malformed_request_is_refused(studio, body):
    assert studio.request("POST", "/api/view", body, Origin=studio.address).status == 400


def test_no_other_file_is_served_or_read(studio):
    assert studio.request("GET", "/../routes.py").status == 404
    style = studio.file.with_name("own.json")
    style.write_text(stijl.load_style("paper").to_json())
    for details in [{"text": f'sketch {{\n style "{style}"\n}}'}, {"text": "", "style": "own.json"}]:
        assert "reads no style's file" in studio.ask("gallery", seed=1, **details)["problems"][0]["message"]
    assert "works" not in studio.ask("gallery", seed=1, text="poster.stijl")


def test_a_request_for_another_file_is_refused(studio):
    other, stamp = studio.file.with_name("other.stijl"), studio.ask("start")["file"]["stamp"]
    for answer in [studio.ask("read", path=str(other)), studio.ask("save", path=str(other), text="#", stamp=stamp)]:
        assert f"now runs on {studio.file}" in answer["problems"][0]["message"]
    assert studio.file.read_text() == POSTER
    assert not other.exists()


def test_saving_keeps_line_ends_and_byte_order_mark(studio):
    def from_windows(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    studio.file.write_bytes(from_windows(POSTER))
    path = str(studio.file)
    read = studio.ask("read", path=path)
    assert read["text"] == POSTER
    assert studio.ask("save", path=path, text=POSTER + "# één\n", stamp=read["stamp"])["saved"]
    assert studio.file.read_bytes() == from_windows(POSTER + "# één\n")
    assert not studio.ask("save", path=path, text="stale", stamp=read["stamp"])["saved"]


def test_a_new_file_and_a_style_of_ones_own(tmp_path):
    (tmp_path / "own.json").write_text(stijl.load_style("paper").to_json())
    with serving(tmp_path, "new.stijl", ["--style", "own.json"]) as served:
        assert "own.json" in served.ask("start")["styles"]
        assert not served.file.exists()
        assert served.ask("save", path=str(served.file), text=POSTER, stamp=None)["saved"]
        assert len(served.ask("gallery", text="sketch {\n style own.json\n}", seed=1)["works"]) == 24
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new.stijl", "own.json"]
    assert served.file.read_text() == POSTER


def test_a_busy_port_is_named(cli, studio):
    result = cli("studio", "--no-open", "--port", studio.port)
    assert result.returncode == 2
    assert f"port {studio.port}: another program is using it" in result.stderr


def test_with_no_port_given_a_busy_one_is_passed_over():
    from stijl.studio.serving import ANY_PORT, _listening

    with socket.create_server(("127.0.0.1", 0)) as busy, _listening([busy.getsockname()[1], ANY_PORT]) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"
        assert listener.getsockname() != busy.getsockname()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("works.csv", b"", "edits .stijl files"),
        ("latin.stijl", b"# \xe9\n", "UTF-8"),
        ("large.stijl", b"#" * (MAX_TEXT_BYTES + 1), "too large"),
    ],
    ids=["suffix", "encoding", "size"],
)
def test_a_file_that_cannot_be_edited_stops_the_command(cli, tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    result = cli("studio", name, "--no-open", "--port", 0)
    assert result.returncode == 2
    assert words in result.stderr


def test_a_missing_extra_names_its_install_command():
    program = "import sys; sys.modules['uvicorn'] = None; from stijl.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", program, "studio", "--no-open"], capture_output=True, text=True)
    assert result.returncode == 2
    assert 'pip install ".[studio]"' in result.stderr


def test_on_an_empty_cache_an_answer_comes_first_and_its_kernels_are_compiled_behind_it(tmp_path, monkeypatch):
    monkeypatch.setenv("STIJL_CACHE", str(tmp_path))
    with serving(tmp_path) as served:
        first = served.ask("tidy", text=POSTER)  # reading a text needs one small kernel
        assert not list(tmp_path.rglob("*.nbc"))
        deadline = time.monotonic() + PATIENCE / 1000
        while not list(tmp_path.rglob("*.ready")) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert [receipt.parent.name.split("-")[0] for receipt in tmp_path.rglob("*.ready")] == ["number_works"]
        assert served.ask("tidy", text=POSTER + "\n") == {"text": first["text"] + "\n"}
        assert len(served.ask("gallery", text=SKETCH, seed=1)["works"]) == 24
        assert not list(tmp_path.glob("kernels/draw_works-*/**/*.nbc"))


def test_a_work_is_scored_and_varied_in_the_style_that_it_came_from(tmp_path):
    own = dataclasses.replace(stijl.load_style("early"), name="mine", judge=stijl.load_style("late").judge)
    (tmp_path / "own.json").write_text(own.to_json())
    styles = Styles([str(tmp_path / "own.json")])
    text = write(stijl.generate(n=1, style=own, seed=1, filter=False))
    verdict = facts(styles, text)["verdict"]
    assert (verdict["style"], verdict["score"]) == ("mine", own.scorer(stijl.parse(text))[0])
    assert stijl.parse(vary(styles, text, "structure")["text"]).style == "own.json"


def test_a_variation_carries_the_rules_and_what_they_name_but_not_those_of_an_earlier_variation():
    sketch = """sketch {
      let few = 2
      let unused = 5
      x guide at 250
      for i in 1..few {
        require count(cells) > i
      }
      prefer 2: count(lines where x < guide) > 0
      require gone > 0
    }"""
    text = POSTER.replace("  canvas", "  x guide at 250\n  meta sketch {}\n  canvas")
    for keep in ["lines", "colors"]:
        sketch = vary(Styles(), text.replace("{}", json.dumps(sketch)), keep)["text"]
    varied = stijl.parse(sketch)
    rules = [(rule.text, rule.factor) for rule in varied.rules]
    in_turns = [(f"count(cells) > i (where i = {turn})", None) for turn in (1, 2)]
    assert sorted(rules) == [*in_turns, ("count(lines where x < guide) > 0", 2)]
    assert list(varied.constants) == ["few"]


@pytest.mark.parametrize(
    ("hint", "shown"),
    [
        ("loosen one of them, or raise --budget", "loosen one of them"),
        ("'stijl check' lists every violation, and 'stijl check --fix' mends them", ""),
        ("write 'stijl 1'", "write 'stijl 1'"),
        ("start it as 'stijl studio --style a.json'", "start it as 'stijl studio --style a.json'"),
    ],
)
def test_a_hint_leaves_out_what_the_page_cannot_do(hint, shown):
    assert of_error(stijl.StijlError("no", hint))[0]["hint"] == shown
