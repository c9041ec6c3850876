"""A graph on the engine: its pages numbered, and its links in blocks."""
