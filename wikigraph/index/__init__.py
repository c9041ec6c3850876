"""Builds an index on the engine, and adds columns to one. `store` has the format, and reads it.

Start at `building`, which runs these steps:

    reading         reads a wiki or a plain graph into `contents`
    storing         writes the ranked pages, file by file: `page_table`, `title_tables`, `categories`, `wanted`
    added_columns/  carries the attached columns of an earlier index over

`keys/` finds the pages that a user's titles, URLs, ids and items name. `mapping/` adds topics and a map to an index.
`mentions/` adds suggested links. `title_rows` finds millions of exact titles, by `title_slot_kernels`.
`compiling` spreads the first run's compiling over the cores.
`sorting` streams sorted rows from the engine to the files. `temporary` makes an index of a graph and its ranks.
"""
