"""Comparing works whatever their scale.

`likeness` measures how far one work is from many. `matching` pairs the lines of two works, `edits` and `layers` list
what differs, and `comparison` puts that into words.
"""
