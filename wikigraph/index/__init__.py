"""Builds an index on the engine: `sources` reads a wiki or a graph into `Contents`, and `build` stores those."""
