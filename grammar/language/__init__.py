"""The `.stijl` language.

Text becomes `statements`, a line at a time, which `blocks` gathers and `compositions` or `sketches` gives a meaning;
`expressions` does the same for rules. `reading` and `writing` are the ways in and out, and a `document` is edited text.
"""
