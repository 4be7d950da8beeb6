"""Writing a run of the generator: to one output or to a folder of shards, on this machine or a Dask cluster."""
