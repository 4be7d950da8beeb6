import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import stijl
from stijl.api.training import load_model
from stijl.grammar.batch import Batch, Composition, Piece
from stijl.grammar.errors import StijlError

from support.paper import SHIPPED, faux, labelled, sparse_and_dense

KEPT = Path(__file__).with_name("models")
KINDS = ["tree", "forest", "mlp", "rbf", "pnn"]


def lattice(lines):
    pieces = [Piece(axis, 5 * (at + 1), 0, 100, 1) for axis in (0, 1) for at in range(lines)]
    return Composition.build((100, 100), pieces)


@pytest.fixture(scope="module")
def works():
    return sparse_and_dense(15)


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_predicts_as_before(works, kind, tmp_path):
    features = "lines, cells, mean(yellow, x)"
    model = stijl.train(works, "Kind", features, kind, folds=2, repeats=1, out=tmp_path / "model.json")
    loaded, new = load_model(tmp_path / "model.json"), faux(10, 7, horizontal_rate=16)
    assert model.validation["accuracy"] > 0.8
    assert np.sum(model.validation["confusion"], axis=1).tolist() == [15, 15]
    assert np.array_equal(loaded.probabilities(new), model.probabilities(new))
    assert (loaded.digest, loaded.predict(new)) == (model.digest, ["dense"] * 10)
    assert loaded.probabilities(new[:0]).shape == (0, 2)


@pytest.mark.parametrize("kind", [*KINDS, "every-measure"])
def test_models_of_format_version_1_open(kind):
    model = load_model(KEPT / f"version-1-{kind}.json")
    assert model.predict(Batch.join([lattice(1), lattice(16)])) == ["sparse", "dense"]


def test_the_same_seed_gives_the_same_model(works):
    first, again, other = (stijl.train(works, "kind", "orders", "mlp", repeats=1, seed=s) for s in (1, 1, 2))
    assert first.to_json() == again.to_json()
    assert first.digest != other.digest


def test_an_encoded_model_keeps_its_moduli(works, tmp_path):
    stijl.train(works, "kind", "max_order, red", "tree", moduli=[23, 29], repeats=1, out=tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert model.probabilities(works).shape == (30, 2)
    with pytest.raises(StijlError, match=r"red is \d+ in work 1, too large for its modulus 29"):
        model.probabilities(faux(1, horizontal_rate=60, colors={**SHIPPED["colors"], "red": 0.5}))


def test_applying_a_model_loads_no_scikit_learn():
    script = (
        "import sys, stijl; from stijl.api.training import load_model;"
        "load_model(sys.argv[1]).predict(stijl.parse('composition {\\ncanvas 9 x 9\\nvertical at 3\\n}'));"
        "sys.exit('sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, KEPT / "version-1-mlp.json"], check=True)


def test_mistakes_in_training_are_explained(works):
    mistakes = [
        (works, {"label": "kidn"}, "(?s)no work has the label 'kidn'.*did you mean 'kind'"),
        (works, {"label": "period"}, "needs a year"),
        (Batch.join([works, faux(2, 9)]), {}, "missing from 2 of 32 works: faux-0, faux-1"),
        (works[:15], {}, "only one class: every work's kind is 'sparse'"),
        (Batch.join([works[:5], labelled(faux(9, 5)[5:], kind="SPARSE ")]), {}, "only one class"),
        (works[:16], {}, "too few works"),
        (works, {"label": ["a", "b"]}, "2 labels for 30 works"),
        (works, {"model": "froest"}, "did you mean 'forest'"),
        (works, {"features": "red, lines", "moduli": [101, 3]}, "too large for its modulus 3"),
        (works, {"encode": True}, "aspect is .* only whole counts"),
    ]
    for batch, options, message in mistakes:
        with pytest.raises(StijlError, match=message):
            stijl.train(batch, **{"label": "kind", **options})


@pytest.mark.parametrize("kind", KINDS)
def test_damage_to_any_part_of_a_model_is_reported(kind, tmp_path):
    stored = json.loads((KEPT / f"version-1-{kind}.json").read_text())
    damaged = [{**stored, key: [[7]]} for key in stored.keys() - {"version"}]
    damaged += [{**stored, "parameters": {**stored["parameters"], key: [[7] * 99]}} for key in stored["parameters"]]
    damaged += [{**stored, key: [far] * len(stored[key])} for key, far in (("mean", 1e308), ("scale", 5e-324))]
    damaged += [{**stored, "parameters": {**stored["parameters"], "roots": []}}] * ("roots" in stored["parameters"])
    for text in ["", "[]", json.dumps(stored)[:-9], json.dumps({**stored, "version": 2}), *map(json.dumps, damaged)]:
        (tmp_path / "model.json").write_text(text)
        with pytest.raises(StijlError, match=r"model\.json"):
            load_model(tmp_path / "model.json")


def test_a_tree_that_loops_is_refused(tmp_path):
    stored = json.loads((KEPT / "version-1-tree.json").read_text())
    stored["parameters"]["above"][0] = 0
    (tmp_path / "model.json").write_text(json.dumps(stored))
    with pytest.raises(StijlError, match="do not fit together"):
        load_model(tmp_path / "model.json")


def test_train_then_score_and_filter_from_the_command_line(works, cli, tmp_path):
    stijl.save(works[:15], tmp_path / "few.jsonl")
    stijl.save(works[15:], tmp_path / "many.jsonl")
    trained = cli(
        "train",
        "few.jsonl",
        "many.jsonl",
        "--label",
        "file",
        "--features",
        "lines",
        "-o",
        "m.json",
        "--folds",
        2,
        "--repeats",
        1,
    )
    assert trained.returncode == 0, trained.stderr
    assert all(word in trained.stdout for word in ("majority 0.500", "Confusion", "chosen inside each fold", *KINDS))
    assert cli("score", "few.jsonl", "--model", "m.json").stdout.count("few.jsonl") >= 15
    kept = stijl.generate(n=20, style="paper", seed=1, filter_with=f"{tmp_path / 'm.json'}:many.jsonl")
    assert load_model(tmp_path / "m.json").predict(kept) == ["many.jsonl"] * 20
    refused = cli("train", "few.jsonl", "--label", "file", "-o", "none.json")
    assert (refused.returncode, (tmp_path / "none.json").exists()) == (2, False)
