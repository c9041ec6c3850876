"""Where records are kept: in memory up to a budget, and in scratch files past it."""
