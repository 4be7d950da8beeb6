"""Fitting the ordered model: `fit` notes the works' `habits`, sorts them into `kinds`, and traces them. It learns the
factors' entries from that `evidence` by `regression`, and then corrects them by `matching` whole works.
"""
