"""Extraction on one core: its speed, and how often it is right on many works. Run with -s to see the shares."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image

import stijl
from stijl.grammar.errors import OutOfScopeError

from support.photographs import (
    PLAIN,
    SETTINGS,
    comes_back,
    encoded,
    hangs_at,
    is_read_right,
    photographed,
    with_hanging_end,
)

cv2.setNumThreads(1)


def report(label, results, target):
    print(f"\n{label}: {sum(results)} of {len(results)}")
    assert np.mean(results) >= target


@pytest.mark.parametrize("size", [(1000, 800), (4000, 3000)], ids=["photograph", "12 megapixels"])
def test_speed(benchmark, size):
    picture = encoded(Image.open(io.BytesIO(photographed(PLAIN, 0, "backdrop"))).resize(size), "JPEG", quality=92)
    assert is_read_right(PLAIN, benchmark.pedantic(stijl.extract, [picture], rounds=5, warmup_rounds=1).composition)


@pytest.mark.parametrize("style", ["mondrian", "paper"])
def test_clean_pictures_come_back(style):
    report(f"{style}, the same to 2 px", [comes_back(w) for w in stijl.generate(n=1000, style=style, seed=11)], 0.99)


def test_planted_ends_hang():
    rng = np.random.default_rng(12)
    planted = [*filter(None, (with_hanging_end(work, rng) for work in stijl.generate(n=260, seed=12)))][:200]
    report("hanging", [hangs_at(stijl.extract(stijl.draw(work)).composition, at) for work, at in planted], 0.95)


def test_made_up_photographs():
    def is_right(seed, work):
        try:
            return is_read_right(
                work, stijl.extract(photographed(work, seed, SETTINGS[seed % len(SETTINGS)])).composition
            )
        except OutOfScopeError:
            return False

    report("read right", [is_right(*numbered) for numbered in enumerate(stijl.generate(n=180, seed=13))], 0.8)
