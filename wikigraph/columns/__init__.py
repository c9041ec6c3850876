"""Many rows at a time, as columns in arrays, and the shuffles that all jobs share.

    strings, buffer      many byte strings in a few arrays
    blocks, ranks        blocks of rows, such as links and ranks
    arrays               small steps on NumPy arrays, such as the offsets of runs
    flag_counts          how many flags are set before any place of an array
    arrow                from NumPy to Arrow and back
    keys, sort           sorts rows of any shape, as strings
    exchange, sharding   numbers distinct strings: in one task, and across the engine
    distinct             drops repeated rows
    formulas             keeps a title in CSV from being run by a spreadsheet

The columns that are added to an index are in `index.added_columns`.
"""
