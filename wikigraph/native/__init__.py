"""What kernels are written with. A kernel is a function compiled by Numba, and lies beside its subject.

Kernels release the GIL, allocate nothing, and trust their callers for array sizes.

Every byte array that a kernel reads or writes has PADDING more bytes than it uses, of any value, so that
vectors can be loaded and stored at its last byte.
"""

PADDING = 128
