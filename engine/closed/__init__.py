"""Closed sketches (`only`): sampling their legal completions uniformly, counting them, and listing them.

`placing` gives the open lengths their values, and so puts the grid points in an order. Each order makes a `layout`: a
finite problem, with an automaton for each grid line (`tracks`). `transfer` counts and draws a layout's patterns,
`patterns` lists them, and `writing` makes works of them. `sampler`, `listing` and `conflicts` put these together.
`symmetry` folds a layout in half, and `arrangements` tests what a layout cannot see.
"""
