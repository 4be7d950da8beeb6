"""The steps of the grammar, in the order of `walk`: `canvas`, `counts`, `spanning`, `leaning` and `rings` for the
lines, `colors` with `blocks` and `growth` for the areas, and `gaps`. The other files serve several steps.

A step says which options are legal, and describes them. How likely each is, it leaves to the factors.
"""
