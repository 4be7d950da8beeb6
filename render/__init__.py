"""Pictures of compositions, as bytes or arrays. This package imports only `stijl.grammar`.

`pictures` and `arrays` are the ways in, and a `Drawing` holds their settings. Everything is drawn from the boxes of
`grammar.ink`. `sheet` and `annotation` lay works and lettering out on a `Page`, which `png`, `svg` and `pdf` can draw.
"""
