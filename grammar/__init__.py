"""What a composition is: its arrays, its language, its legality, its cells and orders, and its file formats.

This package imports nothing else of Stijl's.
"""
