"""The stages of decoding a bzip2 block, in order: bits, header, symbols, inverse, runs, checksum.

No input may lead them out of bounds or into an endless loop. They return these in place of a result.
"""

OUT_OF_INPUT, DAMAGED, RANDOMISED = -1, -2, -3
MAX_BLOCK = 900_000
