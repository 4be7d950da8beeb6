"""Walks that begin from a sketch: `pinning` makes its pins a legal work, `start` lays that on the board, `open_ends`
settles the ends that it leaves open, and `counting` confirms the result.
"""
