"""The commands. Each runs as `python -m jobs.NAME`, and as `wikigraph NAME` once installed."""

__all__: list[str] = []
