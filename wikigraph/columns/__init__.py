"""Records are blocks of columns, not rows. These are the columns, the blocks, and the shuffles that they share."""
