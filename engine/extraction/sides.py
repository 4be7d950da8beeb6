"""How good a place each row is for one side of the canvas, given the two sides next to it.

A side gains by taking in lines, and pays a toll for passing an edge that no line crosses: a frame, a margin or a wall
is a ring that nothing reaches. All is in the units of a reading's cost.
"""

import cv2
import numpy as np

from stijl.engine.extraction import raster
from stijl.engine.extraction.ink import FAINT, is_dull
from stijl.engine.extraction.light import WHITE_LEVEL
from stijl.engine.extraction.marks import BLUR, SLIGHT, STRONG, Layers, Marks
from stijl.engine.extraction.raster import Mask, Raster

# The gain of taking in a strip of one hundredth of the canvas, by what it holds.
WITH_LINES, BETWEEN_EDGES, WITH_EDGES, BLANK, FOREIGN = 0.6, 0.12, 0.04, -0.08, -0.4
LOST = 3.5  # a side that has lost this much looks no further
SAMPLES = 96  # pixels of each row


class Side:
    """What each row holds, from `start` outward. An edge lies between a row and the one before it."""

    def __init__(self, marks: Marks, side: int, start: int, span: tuple[int, int]) -> None:
        whole, (first, last) = marks.sides[side], span
        inset = min(2 * BLUR, (last - first - 1) // 2)
        self.marks, self.inner = marks, Layers(*(layer[start:, first + inset : last - inset] for layer in whole))
        columns = np.linspace(0, last - first - 2 * inset - 1, SAMPLES).astype(int)
        self.sample = Layers(*(layer[:, columns] for layer in self.inner))
        self.dull, self.level = is_dull(self.sample.pixels), raster.brightest(self.sample.pixels)
        self.has_lines, self.faces = self.inner.lines.any(axis=1), _count(self.inner.edges)
        self.is_busy = (self.faces >= 4) & ((self.dull & (self.level > 0.8 * WHITE_LEVEL)).mean(axis=1) > 0.3)
        self.darkness = (self.sample.bars | self._is_dark(self.sample.lightness)).mean(axis=1)

        ends = [np.s_[:, max(at - BLUR, 0) : at + BLUR] for at in span]
        at_border = np.array([[first < BLUR], [last > whole.lines.shape[1] - BLUR]])
        self.runs_on = np.any([whole.lines[end][start:].any(axis=1) for end in ends], axis=0)
        self.between_edges = ([whole.faint_edges[end][start:].any(axis=1) for end in ends] | at_border).mean(axis=0)
        dark_ends = np.array([self._is_dark(whole.lightness[end].min(axis=1)) for end in ends], np.float32)
        reach = len(whole.lines) // 4 + 1
        self.is_framed = cv2.blur(dark_ends, (reach, 1), anchor=(reach - 1, 0)).min(axis=0)[start:] > 0.7
        self.is_framed |= _widened(self._elbowed_bars(whole, start, span))
        self.is_line = self._painted_bars() & ~self.is_framed

    def scores(self, unit: float) -> tuple[Raster, Mask]:
        """For each row up to the picture's border, and whether anything ends there. `unit` is a strip's thickness."""
        count = int(np.argmax(np.append(self.sample.outside.mean(axis=1) > 0.6, True)))
        steps, is_face, ending = self._steps(), _widened(self.is_line), self._ending()
        is_edge = (steps >= raster.dilated(steps[None], 5, 1)[0]) & (steps > SLIGHT)
        is_edge[1:] &= ~is_edge[:-1]
        shown = is_edge * np.interp(steps, (SLIGHT, 2 * SLIGHT, STRONG), (0.5, 0.8, 1))
        tolls = self._tolls(shown * np.interp(steps, (SLIGHT, STRONG), (1.2, LOST + 0.5))) * ~is_face
        gains = self._gains() / unit
        gains[(gains < 0) & (np.cumsum(self.darkness <= 0.5) == 0)] = 0  # black in the very middle is a cell
        totals = np.append(0, np.cumsum((gains - tolls)[:count]))
        at_border = 1 + ending[max(count - BLUR, 0) : count + 1].max(initial=0)
        stops = np.append((np.where(is_face, 0.4, 1) * (shown + ending))[:count], at_border)
        is_lost = np.maximum.accumulate(np.maximum.accumulate(totals) - totals > LOST)
        return np.where(is_lost, -np.inf, totals + stops), stops > 0

    def _gains(self) -> Raster:
        red, green, _ = np.moveaxis(self.sample.pixels, 2, 0)
        is_green = (~self.dull & (green == self.level) & (red < 0.8 * self.level)).mean(axis=1) > 0.7
        is_tinted = np.median(raster.chroma(self.sample.pixels), axis=1) > 0.08 * WHITE_LEVEL
        bordered = np.interp(self.between_edges, (0, 0.5, 1), (0, BETWEEN_EDGES / 3, BETWEEN_EDGES))
        by_kind = (
            (is_green, FOREIGN),
            (self.has_lines, WITH_LINES),
            (self.is_line, BETWEEN_EDGES),
            (self.runs_on | self.is_busy, WITH_LINES / 3),
            (self.faces > 0, WITH_EDGES + bordered),
            (self.darkness > 0.5, FOREIGN / 2 + 1.5 * bordered),
        )
        kinds, gains = zip(*by_kind, strict=True)
        return np.asarray(np.select(kinds, gains, BLANK * (1 + is_tinted) + 1.5 * bordered))

    def _tolls(self, of_edges: Raster) -> Raster:
        """Nothing where the painting goes on, and little to enter black, which may be a line with a cell beside it."""
        is_bar = _widened(self.darkness > 0.3)
        is_crossed = _count(raster.eroded(self.inner.lines, 1, 2 * BLUR)) > 0
        is_crossed |= (_count(raster.eroded(self.inner.edges, 1, 4 * BLUR)) > 2) | _soon(self.is_busy)
        goes_on = self.runs_on | self.has_lines | ((self.faces > 0) & (self.between_edges > 0) & ~self.is_framed)
        is_crossed |= is_bar & _soon(goes_on, round(1.5 * self.marks.line_width) + BLUR)
        tolls = np.maximum(of_edges, 2 * self._cuts_paint()) * ~is_crossed
        enters_black = is_bar & _soon(self.darkness > 0.5) & ~self.is_framed
        in_black = raster.eroded((self.darkness > 0.5)[None], 2 * BLUR, 1)[0]  # where an edge is only mottling
        return np.asarray(np.where(enters_black, tolls.clip(0, 1), tolls) * ~in_black)

    def _steps(self) -> Raster:
        """How much the colour changes at each row. A true edge does so along most of the side, unlike grain."""
        parts = cv2.resize(self.sample.pixels.astype(np.float32), (8, len(self.level)), interpolation=cv2.INTER_AREA)
        steps = raster.brightest(np.abs(cv2.filter2D(parts, -1, np.array([[-0.5], [-0.5], [0.5], [0.5]]))))
        return np.asarray(np.median(steps + raster.dilated(steps, 1, 3), axis=1) / 2, np.float32)

    def _ending(self) -> Raster:
        """Lines that end level with each other end on something, seen or not. Each has two faces."""
        is_last = np.append(False, (self.faces[:-1] > 0) & (self.faces[1:] == 0))
        before = np.append([0] * BLUR, self.faces)[: len(is_last)]
        return np.asarray(raster.dilated((0.2 * is_last * before.clip(0, 5))[None], 5, 1)[0])

    def _cuts_paint(self) -> Mask:
        """Where a coloured or black cell ends sharply, with no line after it."""
        pixels, is_ink = self.sample.pixels, self.dull & (self.level < self.marks.line_lightness + 2 * FAINT)
        black = raster.opened(is_ink & ~self.sample.lines, 3, 4 * self.marks.line_width)
        after_paint = np.roll(raster.opened(~self.dull, 3, 3) | black, BLUR, axis=0)
        is_bare = self.dull & (self.level > 0.6 * WHITE_LEVEL) & raster.eroded(black | ~is_ink, 1, 2 * BLUR)
        is_sharp = raster.brightest(cv2.absdiff(pixels, np.roll(pixels, BLUR, axis=0))) > 1.5 * STRONG
        cuts = (after_paint & is_bare & is_sharp).mean(axis=1) > 0.04
        cuts[:BLUR] = False
        return np.asarray(cuts & ~np.roll(cuts, -1))

    def _painted_bars(self) -> Mask:
        """The rows of bars that are as dark and as wide as the lines."""
        is_line, width = np.zeros(len(self.level), bool), self.marks.line_width
        for start, end in raster.runs(self.sample.bars.mean(axis=1) > 0.4):
            lightness = np.sort(self.sample.lightness[(start + end) // 2])[2 * SAMPLES // 5]
            is_line[start:end] = lightness < self.marks.line_lightness + FAINT and 0.6 <= (end - start) / width <= 3
        return is_line

    def _elbowed_bars(self, whole: Layers, start: int, span: tuple[int, int]) -> Mask:
        """The rows of dark bars that span the side and turn a corner inward, as a frame does."""
        is_frame, reach = np.zeros(len(self.level), bool), len(whole.lines) // 5
        for low, high in raster.runs(self.darkness > 0.6):
            row = self._is_dark(whole.lightness[start + (low + high) // 2])
            stretches = raster.runs(raster.closed(row[None], len(row) // 3, 1)[0])
            for first, last in [
                each for each in stretches if each[0] <= span[0] + 2 * BLUR and span[1] - 2 * BLUR <= each[1]
            ]:
                for end in (slice(first, first + 2 * BLUR), slice(max(last - 2 * BLUR, 0), last)):
                    inward = whole.lines[max(start + low - reach, 0) : start + low, end].any(axis=1)
                    outward = self._is_dark(whole.lightness[start + high + 2 : start + high + 2 + BLUR, end])
                    is_frame[low:high] |= inward.sum() > 0.7 * reach and not outward.any()
        return is_frame

    def _is_dark(self, lightness: Raster) -> Mask:
        return lightness < self.marks.line_lightness + 3 * FAINT


def _count(mask: Mask) -> Raster:
    """The runs in each row."""
    turns = np.diff(mask, prepend=False).view(np.uint8)
    return cv2.reduce(turns, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[:, 0] // 2


def _widened(flags: Mask) -> Mask:
    return np.asarray(raster.dilated(flags[None], 2 * BLUR - 1, 1)[0])


def _soon(flags: Mask, reach: int = 0) -> Mask:
    """Whether a flag is on just beyond the blur of each row, or within this reach of that."""
    totals = np.append(0, np.cumsum(np.append(flags, [False] * (reach + 2 * BLUR))))
    return np.asarray(totals[reach + BLUR + 2 :][: len(flags)] > totals[BLUR:][: len(flags)])
