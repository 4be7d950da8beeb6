"""Extraction on one core: its speed, and how often it is right on many works. Run with -s to see the shares."""

import csv
import io
import itertools
import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import stijl
from stijl.grammar.errors import OutOfScopeError

from support.mistakes import is_doubted, mistakes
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
from support.scenes import CHANGES, FURTHER_HARDSHIPS, HARDSHIPS, MOUNTS, changed, taken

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


def extracted(picture, **options):
    try:
        return stijl.extract(picture, **options)
    except OutOfScopeError:
        return None


@pytest.mark.parametrize("hardships", [HARDSHIPS, FURTHER_HARDSHIPS], ids=["known", "further"])
def test_hard_photographs(hardships):
    """Of every third painting of the catalogue. The reader was made with the others."""
    works, rows = stijl.datasets.catalogue()[::3], []
    for seed, (hardship, mount, _) in enumerate(itertools.product(hardships, MOUNTS, range(3)), 5000):
        work = works[seed % len(works)]
        found = extracted(taken(work, seed, mount, hardship)[0])
        rows.append((hardship, found, mistakes(work, found.composition) if found else [(0, 0, 1, 1)]))
    for hardship in hardships:
        report(hardship, [not wrong for own, _, wrong in rows if own == hardship], 0.2)
    report("neither illegal nor refused", [bool(found and found.verdict != "illegal") for _, found, _ in rows], 0.9)
    read = [(found, wrong) for _, found, wrong in rows if found]
    report("wrong, and doubted there", [is_doubted(wrong, found) for found, wrong in read if wrong], 0.6)
    report("right, with no doubt", [not found.doubts for found, wrong in read if not wrong], 0.6)
    for low, high in itertools.pairwise((0, 0.5, 0.9, 1)):
        band = [(found.confidence, not wrong) for found, wrong in read if low <= found.confidence < high]
        print("{} readings of confidence {:.2f}, right {:.2f}".format(len(band), *np.mean(band or [(0, 0)], axis=0)))


def test_planted_ends_hang_in_photographs():
    rng = np.random.default_rng(14)
    planted = [*filter(None, (with_hanging_end(work, rng) for work in stijl.generate(n=90, seed=14)))][:60]
    found = [extracted(taken(work, seed, MOUNTS[seed % len(MOUNTS)])[0]) for seed, (work, _) in enumerate(planted)]
    report("not called legal", [not each or each.verdict != "legal" for each in found], 0.9)
    hanging = [each and hangs_at(each.composition, at) for each, (_, at) in zip(found, planted, strict=True)]
    report("hanging there", list(map(bool, hanging)), 0.75)


def test_real_photographs_read_the_same_when_passed_on():
    same = {}
    for index in sorted(Path(os.environ["STIJL_DATA"]).glob("*photos/index.csv")):
        for row in csv.DictReader(index.read_text(encoding="utf-8").splitlines()):
            if row["painting_id"]:
                first = stijl.extract(content := (index.parent / row["file"]).read_bytes()).composition
                for change in CHANGES:
                    found = extracted(changed(content, change))
                    is_same = found and found.verdict != "illegal" and not mistakes(first, found.composition)
                    same[row["file"], change] = bool(is_same)
    print("\ndiffer:", [case for case, is_same in same.items() if not is_same])
    report("the same", list(same.values()), 0.9)
