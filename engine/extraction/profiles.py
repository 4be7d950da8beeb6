"""What each pixel along a line's track in a photograph says for or against the line, and where the line plainly ends.

Glare can wipe a line out but cannot draw one, so a pixel that shows it counts for more than one that does not.
"""

from typing import NamedTuple

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.ink import FAINT, is_dull
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.raster import Mask, Raster
from stijl.engine.extraction.sight import Sight, strip
from stijl.engine.extraction.strokes import Stroke
from stijl.grammar.words import VERTICAL

AGAINST = 0.5  # the vote of plain paint, where that of plain ink is 1
ONE_SIDED = 0.6  # that of the side of a black cell
REACH = 4  # pixels to either side of a tip, within which ink turns to paint
LIKE = 0.1 * WHITE_LEVEL  # colours that are nearer than this are the same paint


class Profile(NamedTuple):
    """For each pixel along a line: the strip before it, the line's own, and the strip after it."""

    lightness: Raster  # [along, strip]
    colors: Raster  # [along, strip, channel]

    @property
    def depths(self) -> Raster:
        """How much darker the line is than its darker side, and than its lighter side."""
        return np.sort(self.lightness[:, ::2] - self.lightness[:, 1:2], axis=1).T

    @property
    def change(self) -> Raster:
        """In colour, from one side to the other."""
        return np.asarray(np.abs(self.colors[:, 0] - self.colors[:, 2]).max(axis=1))


def profile_of(line: Stroke, sight: Sight) -> Profile:
    middles = np.clip(np.mean(_strips(line, sight), axis=1), 0, sight.size[line.axis] - 1).astype(int)
    colors, missing = (
        image[:, middles] if line.axis == VERTICAL else image[middles].swapaxes(0, 1)
        for image in (sight.pixels, sight.missing)
    )
    lightness = _lightness_along(line, sight, slice(None))
    return Profile(np.where(missing, lightness[:, 1:2], lightness), colors.astype(np.float32))


def _strips(line: Stroke, sight: Sight) -> tuple[tuple[float, float], ...]:
    inset = min(line.width / 4, 0.75 * sight.slack)
    return (line.low - 4, line.low - 1), (line.low + inset, line.high - inset), (line.high + 2, line.high + 5)


def _lightness_along(line: Stroke, sight: Sight, stretch: slice) -> Raster:
    before, own, after = (strip(sight.lightness, line.axis, *faces)[stretch] for faces in _strips(line, sight))
    return np.column_stack([before.max(axis=1), own.mean(axis=1), after.max(axis=1)])


def credibility(line: Stroke, usual_width: float, sight: Sight) -> float:
    """From 0 to 1, by how much ink a band holds: a crack or a shadow has a fraction of a line's."""
    samples = _lightness_along(line, sight, slice(line.start, line.end, line.length // 12 + 1))
    before, own, after = np.sort(samples, axis=0)[len(samples) // 2].tolist()
    if min(line.low, sight.size[line.axis] - line.high) < 2 * sight.slack:  # where a frame casts its shadow
        return float(own < sight.line_lightness + FAINT)
    contrast = (min(before, after) - own) / max(WHITE_LEVEL - sight.line_lightness, FAINT)
    ink = (1 if own < sight.line_lightness + FAINT / 2 else contrast) * min(line.width / usual_width, 1)
    return min(max((ink - 0.1) / 0.2, 0), 1)


def votes_of(profile: Profile, sight: Sight) -> Raster:
    """Above 0 for the line, below 0 against, and 0 where all is black."""
    ridge, step = profile.depths
    own, dull = profile.lightness[:, 1], is_dull(profile.colors[:, 1:2].astype(np.uint8))[:, 0]
    shown = np.interp(ridge, (FAINT / 3, 2 * FAINT), (0, 1)) * np.where(dull | (ridge > 2 * FAINT), 1, 0.5)
    beside_black = np.interp(step, (2 * FAINT, 5 * FAINT), (0, ONE_SIDED)) * (dull & (ridge > -2 * FAINT))
    shown = np.maximum(shown, beside_black)
    bare = np.interp(own, (sight.black + FAINT / 2, sight.black + 4 * FAINT), (0, AGAINST))
    return np.asarray(shown - bare * (1 - shown / ONE_SIDED).clip(0))


def boundaries_of(profile: Profile) -> Raster:
    """Votes for a line or a seam, from a change of colour across the track."""
    change = cv2.blur(profile.change[:, None], (1, 9))[:, 0]
    return np.asarray(np.interp(change, (LIKE, 2 * LIKE), (-AGAINST, ONE_SIDED)))


def tips_of(profile: Profile, votes: Raster, missing: Mask, sight: Sight) -> list[tuple[int, bool]]:
    """Where ink gives way at once to the paint that lay beside it, and whether that is the end or else the start.

    Under glare a line fades, and behind something it gives way to another colour. Neither makes a tip.
    """
    own, tips = profile.lightness[:, 1], []
    dark = own < np.maximum(raster.dilated(own[None], 2 * REACH, 1)[0] / 2 + sight.black / 2, sight.line_lightness + 5)
    for start, end in raster.runs(dark & (raster.eroded(own[None], 2 * REACH, 1)[0] < sight.line_lightness + FAINT)):
        for tip, onward in ((start, -1), (end, 1)):
            back, inked, bare = (tip + onward * step - (onward > 0) for step in (-2 * REACH, -REACH // 2, REACH + 1))
            if not 0 <= min(back, bare) <= max(back, bare) < len(own) or votes[start:end].clip(0).sum() < 2 * REACH:
                continue
            is_sudden = own[bare] - own[inked] > max(0.7 * (profile.lightness[back].max() - own[inked]), 2 * FAINT)
            unlike = np.abs(profile.colors[back, ::2] - profile.colors[bare, 1]).max(axis=1).min()
            beyond = missing[max(tip - 2 * REACH, 0) : tip + 2 * REACH]
            if is_sudden and unlike < LIKE and not beyond.any():
                tips.append((tip, onward > 0))
    return tips
