import threading

import numpy as np
import pytest

import stijl
from stijl.api.generating import prepare
from stijl.files.atomic import protecting
from stijl.grammar.batch import Batch, Composition, Paint
from stijl.grammar.errors import StijlError
from stijl.grammar.info import GridPoint
from stijl.runs.repeats import keys_of
from stijl.runs.streams import make, spans

from support.scale import FEW_WORKS, PAPER, contents, generated, same_works, work


@pytest.mark.parametrize(("name", "n"), [("a.parquet", 9000), ("a.stijl", 4200), ("a.csv", 4200), ("{n}.svg", 300)])
def test_jobs_change_no_byte(tmp_path, name, n):
    for jobs in (1, 2):
        assert stijl.generate_to(tmp_path / str(jobs) / name, n=n, start=3, jobs=jobs, **PAPER).works == n
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_a_file_holds_the_works_that_generate_returns(tmp_path):
    stijl.generate_to(tmp_path / "a.parquet", n=9000, start=3, **PAPER)
    assert same_works(stijl.load(tmp_path / "a.parquet"), generated(9000, start=3))


def test_files_that_workers_write_join_what_the_folders_hold(tmp_path):
    (tmp_path / "7").mkdir()
    (tmp_path / "7" / "mine.txt").touch()
    stijl.generate_to(tmp_path / "{n}" / "{id}.jsonl", n=600, jobs=2, **PAPER)
    assert set(contents(tmp_path)) == {"7/mine.txt", *(f"{n}/faux-5-{n}.jsonl" for n in range(600))}


def test_a_worker_that_was_not_forked_overwrites_no_input(tmp_path, monkeypatch):
    monkeypatch.setattr(threading, "enumerate", lambda: [threading.current_thread()] * 2)
    (tmp_path / "300.jsonl").write_text(own := '{"stijl":1}')
    with protecting([tmp_path / "300.jsonl"]), pytest.raises(StijlError, match="never overwritten"):
        stijl.generate_to(tmp_path / "{n}.jsonl", n=3000, jobs=2, **PAPER)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("300.jsonl", own)]


def test_no_file_comes_after_the_budget_ran_out(tmp_path):
    settings = {"require": "aspect < 1.1", "method": "reject", "budget": 1, **PAPER}
    run = prepare(**settings)
    unlucky = next(block for block in spans(range(10**7), 256) if make(run, None, block).outcome.shortfall)
    report = stijl.generate_to(tmp_path / "{n}.jsonl", n=3000, start=unlucky.start, jobs=2, **settings)
    assert len(contents(tmp_path)) == report.works == report.shortfall.found < len(unlucky)


def test_a_file_each_is_named_by_the_number_in_the_run(tmp_path):
    stijl.generate_to(tmp_path / "{n}.jsonl", n=2, start=40, **PAPER)
    assert stijl.load(tmp_path / "41.jsonl") == generated(1, start=41)


@pytest.mark.parametrize(("name", "options"), [("a.jsonl", {}), ("shards", {"shard_size": 7, "format": "jsonl"})])
def test_unique_keeps_the_first_of_each_under_its_own_number(tmp_path, name, options):
    everything = list(stijl.generate(FEW_WORKS, 120, seed=1))
    firsts = [one for i, one in enumerate(everything) if not any(map(one.same_geometry, everything[:i]))]
    report = stijl.generate_to(tmp_path / name, FEW_WORKS, 120, seed=1, unique=True, jobs=2, **options)
    assert list(stijl.load(tmp_path / name)) == firsts
    assert (report.works, report.repeats) == (len(firsts), 120 - len(firsts))
    assert len(firsts) <= 18


def test_keys_ignore_order_and_what_cannot_be_seen(both_ways):
    one = work()
    same = Composition.build(
        one.canvas, one.pieces[::-1], [Paint(0, 30, 0, 100, 50), *one.paints], None, [GridPoint(0, 7)]
    )
    changes = [{"width": 5}, {"at": 49}, {"end_gap": 1}, {"axis": 0, "end": 80}]
    others = [Composition.build(one.canvas, [one.pieces[0], one.pieces[1]._replace(**c)], one.paints) for c in changes]
    others += [Composition.build(one.canvas, one.pieces, [one.paints[0]._replace(**{f: 3})]) for f in Paint._fields]
    keys = keys_of(Batch.join([same, one, *others]))
    assert keys[0] == keys[1]
    assert len(np.unique(keys)) == len(keys) - 1
