"""Restoration: the likely completions of a sketch with unknown rectangles.

`visible` is what the sketch says is seen. `layouts` has the ways in which lines can run under the mask, and `coloring`
the colours that their cells may take. `search` weighs completions by the style's likelihood, the most promising first.
`restorer` draws from those that it found, and `ranking` picks the likeliest different ones.
"""
