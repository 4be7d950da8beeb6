import os
import subprocess
import sys

import numpy as np
import pytest

from stijl.grammar.kernel import forced, kernel, runner
from stijl.grammar.lanes import (
    CACHE_LINE,
    LANE,
    LANES,
    as_floats,
    constant,
    load,
    look_up,
    one_record,
    running_sum,
    store,
    true_lanes,
    whole,
)

SQUARES = constant(np.arange(LANES) ** 2)
SHEET = np.dtype(
    [
        ("table", "i2", (3, 9, 11)),
        ("shorts", "i2", (2, 2 * LANES)),
        ("doubles", "f8", LANES),
        ("floats", "f4", LANES),
        ("found", "i2", (8, LANES)),
        ("sums", "f4", (2, LANES)),
        ("numbers", "f8", 7),
    ]
)


@kernel
def exercise(sheets, shift):
    sheet = sheets[0]
    one, other, doubles = load(sheet["shorts"], 0, 5), load(sheet["shorts"], 1, LANES), load(sheet["doubles"], 0)
    mask = (one < other) & ~(doubles * 2.0 - 1.0 >= 4.0) | (LANE == 3)
    store(look_up(sheet["table"], one >> 3, other, one - shift), sheet["found"], 0, 0)
    store(look_up(sheet["table"], shift, -1, other) + look_up(sheet["table"], 9, 4, shift), sheet["found"], 1, 0)
    store(look_up(SQUARES, one), sheet["found"], 2, 0)
    store(np.where(mask, abs(one - other), 7) + mask, sheet["found"], 3, 0)
    store(np.minimum(one, shift) * np.maximum(-3, other), sheet["found"], 4, 0)
    store(abs(one) // 6 + (1 << (other & 7)), sheet["found"], 5, 0)
    store(whole(doubles * 3.0) - whole(one != other), sheet["found"], 6, 0)
    for lane in true_lanes(mask):
        sheet["found"][7, lane] = lane + one[lane]
    store(running_sum(load(sheet["floats"], 0)), sheet["sums"], 0, 0)
    store(as_floats(one + 16256), sheet["sums"], 1, 0)
    numbers = sheet["numbers"]
    numbers[0], numbers[1], numbers[2], numbers[3] = np.min(one), np.max(other), np.min(doubles), np.max(doubles)
    numbers[4], numbers[5], numbers[6] = np.count_nonzero(mask), np.any(mask), np.any(one > 999)


def exercised(seed, compiled):
    sheets, random = one_record(SHEET), np.random.default_rng(seed)
    sheets["table"] = random.integers(-500, 500, (3, 9, 11))
    sheets["shorts"] = random.integers(-6, 40, (2, 2 * LANES))
    sheets["doubles"] = random.normal(0, 4, LANES)
    sheets["floats"] = np.exp(random.normal(0, 6, LANES)) * (random.random(LANES) < 0.7)
    with forced(compiled):
        runner(exercise)(sheets, seed % 5 - 1)
    return sheets[0]


def test_compiled_lanes_do_what_numpy_does():
    for seed in range(100):
        assert exercised(seed, compiled=True).tobytes() == exercised(seed, compiled=False).tobytes()


def test_so_they_do_on_a_processor_with_narrow_registers(tmp_path):
    test = f"{__file__}::test_compiled_lanes_do_what_numpy_does"
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "STIJL_CACHE": str(tmp_path)}
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", test], env=environment, capture_output=True, text=True)
    assert "1 passed" in done.stdout


def test_a_look_up_stops_at_the_ends_of_each_axis():
    sheet = exercised(1, compiled=True)
    layers, rows, columns = sheet["shorts"][0, 5:37] >> 3, sheet["shorts"][1, LANES:], sheet["shorts"][0, 5:37]
    assert (sheet["found"][0] == sheet["table"][layers.clip(0, 2), rows.clip(0, 8), columns.clip(0, 10)]).all()


def test_a_running_sum_never_falls_and_rises_only_where_a_lane_adds():
    for seed in range(100):
        sheet = exercised(seed, compiled=True)
        rises = np.diff(sheet["sums"][0], prepend=0)
        assert sheet["sums"][0] == pytest.approx(np.cumsum(sheet["floats"], dtype=float), rel=1e-6)
        assert (rises >= 0).all() and not rises[sheet["floats"] == 0].any()


def test_a_record_starts_on_a_cache_line():
    assert {one_record(np.dtype([("bytes", "u1", size)])).ctypes.data % CACHE_LINE for size in range(1, 99)} == {0}
