"""Columns beside the page table's own. `store.column_files` has their format.

    measuring   `measure`: runs a function of `compute.measures`, and stores its columns
    attaching   `attach`: stores the columns of a user's table, by these steps
        column_choice    which column has the keys, and which columns to attach
        misreadings      refuses a table whose header or keys seem not to be what they are taken for
        matched_tables   the page of each row, found by `index.keys`
        placing          each value beside its page
                or the page views, by these
        viewed_pages     the page of each row, found by `index.title_rows`
        view_sums        the sum for each page, and what to say of the rows
    carrying    moves attached columns to the same pages of a new build

`column_changes` is what `attach` and `measure` give back.
"""
