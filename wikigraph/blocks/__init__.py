"""Records are blocks of arrays, not rows. These are the block types and the shuffles that they share."""
