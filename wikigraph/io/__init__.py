"""The bytes of inputs.

compression        tells how a file is packed, and unpacks it: by `bzip2/`, `inflate`, `seven_zip` or a library
text               other encodings, as UTF-8
pipes, streams     looking at the start of a pipe; what the classes that read bytes share
scratch            arrays in mapped files
paths              names of files, and the errors of reading them
"""
