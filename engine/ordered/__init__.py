"""The ordered model: spanning lines first, then the lines that lean on them, then colour.

`walk` is the grammar: a series of `choices`, at the `sites` listed there, which build a work on a `board` and its
`cells`. Its stages are `outline`, `spanning`, `leaning`, `widths`, `ends`, `colors`, `blocks`, `growth`, `painting`,
`gaps` and `contacts`. All are inline kernels, since numba compiles a kernel once for each sort of caller.

`sampler` runs it on tapes, from the `start` that `pinning` makes of a sketch. `fitting` runs it along each real work's
`derivation` (`tracing`), sorts the works into `kinds`, and learns each kind's `odds` by `regression`.
"""
