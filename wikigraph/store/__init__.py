"""The index on disk: its format, and reading it by mapping. Nothing here loads a kernel or starts an engine.

Every number from a file reaches memory only through NumPy's or Python's checked indexing, or through an Arrow array
that has been validated. So a damaged file can raise, but not crash.
"""
