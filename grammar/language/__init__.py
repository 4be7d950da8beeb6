"""The `.stijl` language.

Text becomes `statements`, a line at a time, which `blocks` gathers into a tree. The `resolver` has `expansion` repeat
its loops, and gives its `names` their `values`. `compositions` and `sketches` make parts and pins of those, and
`expressions` reads rules. `reading` and `writing` are the ways in and out, and a `document` is edited text.
"""
