import json
import random

import pytest

import stijl
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.legality import is_legal

from support.faults import planted


def composition(*statements):
    return stijl.parse("\n".join(["composition {", "canvas 300 x 300", *statements, "}"]))


def assert_mends_planted_faults(works):
    chance = random.Random(3)
    for number, work in enumerate(works):
        broken, kinds = planted(work, 1 + number % 3, chance)
        fixed = stijl.fix(broken)
        assert is_legal(fixed.works).all()
        assert 1 <= len(fixed.changes) <= len(kinds), (work.id, kinds)


def test_planted_faults_in_generated_works():
    assert_mends_planted_faults(stijl.generate(n=60, style="paper", seed=4))


def test_planted_faults_in_real_paintings(data):
    real = stijl.datasets.paintings()
    assert_mends_planted_faults(real[is_legal(real)][::3])


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        (
            ["vertical a at 100", "horizontal at 50 from left to 90"],
            "extend the horizontal line at 50 from left to 90: now from left to a",
        ),
        (
            ["vertical a at 100", "horizontal at 50 from left to 110"],
            "trim the horizontal line at 50 from left to 110: now from left to a",
        ),
        (
            ["vertical a at 100 from 10 to bottom"],
            "give a gap to the vertical line at a from 10 to bottom: now from top gap 10 to bottom",
        ),
        (["vertical at 100", "vertical at 200 from 140 to 150"], "remove the vertical line at 200 from 140 to 150"),
        (["vertical at 100 width 20", "vertical at 118 width 20"], "narrow the vertical line at "),
        (["horizontal at 100"], "add a vertical line at 90 from top to 100"),
        (["vertical at 100", "horizontal at 100", "red from left to 104, top to 104"], "resize the red rectangle"),
        (["vertical at 100 from -20 to 320"], "trim the vertical line at 100 from -20 to 320: now from top to bottom"),
        (["vertical at 100", "x off at 400"], "remove the grid point at x = 400"),
    ],
)
def test_the_least_visible_change_is_taken(statements, message):
    fixed = stijl.fix(composition(*statements))
    assert [change.message[: len(message)] for change in fixed.changes] == [message]
    assert is_legal(fixed.works).all() and fixed.fewest == [True]


def test_a_legal_work_is_untouched():
    works = stijl.Batch.join([composition("vertical at 100"), composition("horizontal at 100")])
    fixed = stijl.fix(works)
    assert fixed.works[0] == works[0]
    assert [change.work for change in fixed.changes] == [1]


@pytest.mark.parametrize("parts", [5, 12, 40, 100])
@pytest.mark.parametrize("seed", range(2))
def test_a_mess_ends_legal(parts, seed):
    chance = random.Random(seed)

    def at():
        return float(chance.randrange(-20, 320, 2))

    pieces = [
        Piece(chance.randrange(2), at(), at(), at(), chance.uniform(-1, 20), chance.choice((0, 0, 9.0)))
        for _ in range(parts)
    ]
    paints = [Paint(chance.randrange(6), at(), at(), at(), at()) for _ in range(parts // 2)]
    fixed = stijl.fix(Composition.build((300.0, 300.0), pieces, paints))
    assert is_legal(fixed.works).all()
    assert parts < 40 or fixed.fewest == [False]


def test_the_command_keeps_comments_and_the_input(cli, tmp_path):
    text = "# mine\ncomposition {\n  canvas 300 x 300\n"
    text += "  vertical a at 100  # tall\n  horizontal p at 50 from left to 90  # short\n}\n"
    (tmp_path / "in.stijl").write_text(text)
    result = cli("check", "in.stijl", "--fix", "-o", "out.stijl", "--json")
    assert result.returncode == 0
    assert [change["action"] for change in json.loads(result.stdout)["changes"]] == ["extend"]
    mended = (tmp_path / "out.stijl").read_text()
    assert all(kept in mended for kept in ("# mine", "# tall", "# short", "from left to a"))
    assert cli("check", "out.stijl", "--fix").stdout == mended
    assert "1 by mending" in cli("check", "in.stijl", "--fix", "-o", "out.jsonl").stdout
    assert stijl.check(stijl.load(tmp_path / "out.jsonl"))
    assert cli("check", "in.stijl", "--fix", "-o", "in.stijl").returncode == 2
    assert (tmp_path / "in.stijl").read_text() == text
