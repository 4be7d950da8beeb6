"""Whether works keep a sketch's pins, judged from their geometry alone.

`plan` turns the sketch into tests, and `scene` and `tests` make them on one work. `matching` searches for positions of
the open grid points that pass them all, since a file need not say where those fell.
"""
