"""The bytes of inputs: paths, pipes, compressions and encodings."""
