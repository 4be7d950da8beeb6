"""Changing whole batches of works: `changes` reads what is asked for, and `recipes` carries it out.

`frames` mirrors, turns and stretches, `moves` moves lines, and `swaps` exchanges colours. `jitter` makes
variants with the random `shifts` that a work has room for.
"""
