"""Mending illegal works by the fewest changes.

`edits` are the possible changes, `proposals` those that bear on one fault, and `search` finds a shortest series of
them that the checker accepts. `wording` says what each one does.
"""
