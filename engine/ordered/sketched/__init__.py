"""Walks that begin from a sketch: `pinning` and `mending` make its pins a legal work, `start` lays that on the board,
`open_ends` settles the ends that it leaves open, and `counting` confirms the result. `mirroring` has the walk fill
one part of a symmetric work, and `adapting` suits the style to the room that the sketch leaves.
"""
