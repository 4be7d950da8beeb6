"""The ordered model: spanning lines first, then the lines that lean on them, then colour.

The grammar is the `walk` through its `steps`. Each step offers the options of a choice (`choices`), describes them by
`features`, and builds what was chosen into the `state`. The statistics are the `factors`, whose entries a style holds
as `parameters`. `choosing` executes a choice, from those entries as laid out in `tables`.

`sampler` runs the walk on tapes, after `sketched` has placed a sketch's pins. `density` runs it along a given work, and
`fitting` learns the entries from many such runs. `finishing` is a second walk, which adds a complete work's `finish`.
"""
