"""Finding works that meet a sketch's rules, in rounds over batches: tapes, works, measures, rules, weights.

`target` says what distribution is wanted. `rejection` and `splitting` are the two ways to draw from it, and `plan`
picks between them by a pilot. Splitting runs `chains` up a `ladder` of levels, which `tilts` may shorten to one,
and keeps its works' `kinship` low.
"""
