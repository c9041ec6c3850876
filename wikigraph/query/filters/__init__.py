"""The filters that select pages. Each takes some rows of the page table, ascending, and gives those that pass.

    combining    applies all the filters of a question, with "or" and "not"
    conditions   reads a test such as `bytes<2000`; `comparing` applies it to a column
    linking      the pages that link to a page, or that it links to
    other_wiki   the pages that another wiki lacks

Categories are in `query/categories.py`, the text of titles in `query/title_scan.py`, and lists in `query/listed.py`.
"""
