"""The questions that an index answers. Each is a function of an open `Store`, and `Index` has a method that calls it.

    filters/     the rows of the page table that pass some filters. They are built of `row_sets`, `alternatives`,
                 `title_scan` and `listed`, and `page_columns` knows the columns by the names that users type
    ordering     those rows, sorted and cut, with `highest`; `lazy_rows` hands out many of them in pieces
    subgraph     those rows, and the links among them
    categories   the list of categories, and the pages that one holds
    lookup       the pages of a user's keys: `lookup_table` reads the keys, and `lookup_loosely` forgives spellings
    database/    SQL, by DuckDB
    search       pages by their names, with `title_words` for the words inside a title
    explain      who gives a page its rank
    related      the pages most like one page
    suggestions  the links that are missing, as `mentions` has stored them
    paths        the shortest chains of links: `breadth_first` finds them, and `chains` counts and lists them
    compare      two rankings side by side: `pairing` matches their pages, and `correlation` has Kendall's tau
    about        what the index is of, and a sentence to cite
    overview     the top pages and the distributions, for the explorer and the report
    wiki_map     the topics and the places of pages: `map_tiles` and `colour_scales` serve the explorer's map, and
                 `poster_content` chooses what a poster shows

`answer_tables` turns chains and explanations into rows, and `counts` checks arguments such as `limit`.

To add a question, write a function here, a method of `Index` in api/index.py, and a command in jobs/.
A question should start in a moment, so no module here starts an engine or loads a kernel.
"""
