"""Designs of experiments: `levels` reads what is to differ, and `matching` finds sets that are alike in the rest."""
