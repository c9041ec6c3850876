"""Everything that writes a result: what an output path means, the formats, and making it appear whole."""
