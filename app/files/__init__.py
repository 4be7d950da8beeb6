"""Files: the one table from suffix to reader and writer, inputs that are folders, atomic output, and tables.

Each format is imported only when a file needs it.
"""
