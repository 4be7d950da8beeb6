"""Restoration: the likely completions of a sketch with unknown rectangles.

`visible` is what the sketch says is seen, and `tracks` where lines could run unseen. `layouts` has the ways in which
they do, and `coloring` the colours of their cells. `search` weighs completions by the style's likelihood, the most
promising first. `restorer` draws from those that it found, and `ranking` picks the likeliest different ones.
"""
