"""The styles with lozenges and coloured lines, and reading such works. Run with -s to see the shares."""

import os
from pathlib import Path

import cv2
import numpy as np
import pytest

import stijl
from stijl.engine.extraction import perspective
from stijl.engine.extraction.pictures import decode
from stijl.grammar.legality import is_legal
from stijl.grammar.words import COLORS
from stijl.shipped import READINGS

from support.photographs import comes_back
from support.woven import BACKDROPS, has_same_colors, named_colors, staged

cv2.setNumThreads(1)
each_style = pytest.mark.parametrize("style", ["lozenge", "new-york", "broadway"])


def report(label, results, target):
    print(f"\n{label}: {np.sum(results)} of {np.size(results)}")
    assert np.mean(results) >= target


@each_style
def test_all_are_legal(style):
    legal = [is_legal(stijl.generate(n=5000, style=style, seed=seed, jobs=1)) for seed in range(20)]
    report(f"{style}, legal", legal, 1)


@each_style
def test_clean_pictures_come_back(style):
    report(f"{style}, the same to 2 px", [comes_back(w) for w in stijl.generate(n=100, style=style, seed=11)], 0.98)


def painted(work):
    """With 0 for white, and for what is outside a lozenge."""
    return np.where((colors := named_colors(work, 200)) < len(COLORS), colors, 0)


@each_style
def test_they_are_no_copies(style):
    paintings = np.array([painted(work) for work in stijl.load(READINGS / f"{style}.stijl")])
    pictures = (painted(work) for work in stijl.generate(n=200, style=style, seed=12))
    shared = [((one == paintings) & (one > 0)).sum((1, 2)) / (one + paintings > 0).sum((1, 2)) for one in pictures]
    print(f"\n{style}: at most {np.max(shared):.0%} of what is not white is as in a painting")
    assert np.max(shared) < 0.6


@each_style
def test_made_up_photographs(style):
    def is_right(seed, work):
        try:
            return has_same_colors(work, stijl.extract(staged(work, seed, list(BACKDROPS)[seed % 3])).composition)
        except stijl.StijlError:
            return False

    report(
        f"{style}, read right", [is_right(*each) for each in enumerate(stijl.generate(n=15, style=style, seed=13))], 0.6
    )


@pytest.mark.parametrize("letter", "ab")
def test_broadway_lies_on_its_photograph(letter):
    """Each pixel has the colour, of those read, whose shade in the photograph is nearest to its own."""
    path = Path(os.environ["STIJL_DATA"], "more-photos", f"broadway-{letter}.jpg")
    found = stijl.extract(path)
    with path.open("rb") as file:
        seen = perspective.square_on(decode(file).pixels, np.array(found.corners), np.full(2, 1000)).astype(float)
    read = named_colors(found.composition, 1000)
    colors = np.unique(read)
    shades = np.array([np.median(seen[read == color], axis=0) for color in colors])
    report(
        "pixels",
        colors[np.linalg.norm(seen[:, :, None] - shades, axis=3).argmin(axis=2)] == read,
        0.92 if letter == "a" else 0.8,
    )
