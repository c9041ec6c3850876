"""The public classes: thin fronts, which load what they need only when they run."""
