"""A bzip2 decoder. `reader` finds blocks, and `block` runs the kernels on each, in this order:
bits, header, symbols, inverse, runs, checksum.

No input may lead the kernels out of bounds or into an endless loop. They return these in place of a result.
"""

OUT_OF_INPUT, DAMAGED, RANDOMISED = -1, -2, -3
MAX_BLOCK = 900_000
