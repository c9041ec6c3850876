"""Readers and writers of files.

- `splits`: cuts files into byte ranges, one for each task.
- `text`: reads the lines of a split.
- `records`: reads whole files, records of a fixed size, and records between two tags.
- `sequence_file`: reads Hadoop's SequenceFiles.
- `pickles`: writes and reads the files of `saveAsPickleFile` and of checkpoints.
"""
