"""The data formats: the box table with its info table, JSON Lines, Parquet and the paper's `.mat`.

Each has `read(file, name)`, which streams batches, and each text format has `encode(batch)`, whose results concatenate.
"""
