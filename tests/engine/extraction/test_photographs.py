"""Photographs, made up and real."""

import csv

import cv2
import numpy as np
import pytest

import stijl
from stijl.grammar.errors import OutOfScopeError
from stijl.grammar.violations import violations
from stijl.grammar.words import GRAY

from support.photographs import (
    PLAIN,
    SETTINGS,
    aged,
    agreement,
    encoded,
    hangs_at,
    is_read_right,
    photographed,
    real_scores,
    rendered,
    shot,
    with_hanging_end,
)


def as_shot(pixels):
    rng = np.random.default_rng(0)
    return shot(rng, aged(rng, np.ascontiguousarray(pixels)))


def test_the_comparison_sees_a_missing_line_and_a_wrong_colour():
    build, (first, *paints) = stijl.Composition.build, PLAIN.paints
    assert is_read_right(PLAIN, PLAIN)
    assert not is_read_right(PLAIN, build(PLAIN.canvas, PLAIN.pieces[:-1], PLAIN.paints))
    assert not is_read_right(PLAIN, build(PLAIN.canvas, PLAIN.pieces, [first._replace(color=0), *paints]))


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_work_is_read_in_any_setting(setting):
    for seed in range(2):
        found = stijl.extract(photographed(PLAIN, seed, setting)).composition
        assert is_read_right(PLAIN, found)
        assert not violations(found.batch)
        assert [paint.color for paint in found.paints].count(GRAY) == 1


def test_the_proportions_survive_a_camera_at_an_angle():
    camera = np.array([[900, 0, 450], [0, 900, 400], [0, 0, 1]])
    across, down, _ = cv2.Rodrigues(np.array([0.35, 0.5, 0.1]))[0].T
    homography = camera @ np.column_stack([across, down, (0, 0, 1700) - 500 * across - 400 * down])
    scene = cv2.warpPerspective(rendered(PLAIN, 1000), homography, (900, 800), borderValue=(60, 90, 70))
    width, height = stijl.extract(as_shot(scene)).composition.canvas
    assert width / height == pytest.approx(1000 / 800, rel=0.02)


def test_gray_lines_are_lines():
    photograph = photographed(PLAIN, 1, "cropped", palette="lines=#777, white=#ddd, gray=#aaa")
    assert is_read_right(PLAIN, stijl.extract(photograph).composition)


def test_a_hanging_line_in_a_photograph_stays_hanging():
    for seed in range(3):
        work, place = with_hanging_end(PLAIN, np.random.default_rng(seed))
        assert hangs_at(stijl.extract(photographed(work, seed, "white frame")).composition, place)


def test_a_flaked_end_is_carried_on_and_doubted():
    pixels = rendered(PLAIN, 1000).copy()
    pixels[585:615, 712:720] = pixels[650, 800]
    extraction = stijl.extract(as_shot(pixels))
    assert is_read_right(PLAIN, extraction.composition)
    assert not violations(extraction.composition.batch)
    assert any("carried on" in doubt.message for doubt in extraction.doubts)


def test_a_shade_between_two_colours_is_doubted():
    extraction = stijl.extract(as_shot(rendered(PLAIN, 600, palette="red=#e8751a")))
    [doubt] = [doubt for doubt in extraction.doubts if "red" in doubt.message and "yellow" in doubt.message]
    assert 0.5 <= extraction.confidence <= doubt.confidence < 0.75
    assert extraction.composition.paints[doubt.paint][1:5] == doubt.box


def test_corners_choose_the_canvas_and_which_way_is_up():
    picture = as_shot(np.rot90(rendered(PLAIN, 600)))
    width, height = stijl.extract(picture).size
    upright = [(0, height), (0, 0), (width, 0), (width, height)]
    for options in ({"corners": upright}, {"turn": 90}):
        assert is_read_right(PLAIN, stijl.extract(picture, **options).composition)


def test_the_corners_found_give_the_same_reading_again():
    picture = photographed(PLAIN, 3, "backdrop")
    first = stijl.extract(picture)
    assert agreement(first.composition, stijl.extract(picture, corners=first.corners).composition) == 1


@pytest.mark.parametrize("negative", [False, True])
def test_a_tracing_has_lines_and_no_colours(negative):
    tracing = rendered(stijl.Composition.build(PLAIN.canvas, PLAIN.pieces), 600)
    found = stijl.extract(as_shot(255 - tracing if negative else tracing), lines_only=True).composition
    assert not found.paints
    assert is_read_right(stijl.Composition.build(PLAIN.canvas, PLAIN.pieces), found)


def rings():
    pixels = np.full((600, 600, 3), 240, np.uint8)
    for radius in range(40, 300, 50):
        cv2.circle(pixels, (300, 300), radius, (20, 20, 20), 10)
    return pixels


def planes():
    return np.kron([[(240, 240, 240), (200, 30, 30)], [(30, 50, 150), (240, 200, 30)]], np.ones((300, 300, 1))).astype(
        "u1"
    )


@pytest.mark.parametrize(
    ("picture", "reason"),
    [(rings, "curved"), (planes, "no black")],
)
def test_what_is_outside_the_grammar_is_reported(picture, reason):
    with pytest.raises(OutOfScopeError, match=reason):
        stijl.extract(as_shot(picture()))
    assert stijl.extract(as_shot(picture()), force=True).composition.canvas[0] > 0


@pytest.mark.parametrize("shape", [(40, 40), (33, 3000), (300, 300)])
def test_noise_and_blanks_are_no_paintings(shape):
    for pixels in (np.zeros((*shape, 3), np.uint8), np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)):
        with pytest.raises(OutOfScopeError):
            stijl.extract(encoded(pixels, compress_level=0))


def test_real_photographs(data):
    with (data / "photos" / "index.csv").open(encoding="utf-8") as file:
        scores = real_scores(data / "photos", list(csv.DictReader(file)))
    assert np.mean(scores["match"]) >= 0.9
    assert all(scores["turned"])
    assert np.mean(scores["out-of-scope"]) >= 0.9
