"""The list of the pages that matter, kept up to date from a stream of ranks."""
