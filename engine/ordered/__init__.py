"""The ordered model: spanning lines first, then the lines that lean on them, then colour.

`walk` is the grammar, as a series of `choices` at the `sites` listed there; `outline`, `lines`, `widths`, `ends` and
`colors` are its stages, which build a work on a `board`. `sampler` runs it on tapes, from the start that `pinning`
makes of a sketch. `fitting` runs it along real works (`tracing`), sorts them into `kinds` and learns by `regression`.
"""
