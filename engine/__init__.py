"""Measures, styles, sampling, solving, classifying and extracting. This package imports only `stijl.grammar`."""
