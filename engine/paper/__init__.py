"""The generative model of Andrzejewski, Stork, Zhu and Spronk (2010), with line widths added.

`parameters` is what a style stores, `fitting` learns it, `tables` turns it into look-up tables, `walk` draws works
from those, and `sampler` offers that to the search.
"""
