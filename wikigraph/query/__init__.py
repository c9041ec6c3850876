"""The questions that an index answers. Each is a function of an open `Store`, and `Index` has a method that calls it.

    filters/     the rows of the page table that pass some filters; `row_sets` has the steps that all of those share
    ordering     those rows, sorted and cut; `lazy_rows` hands out many of them in pieces
    categories   the list of categories, and the pages that one holds
    search       pages by their names, with `title_words` for the words inside a title
    explain      who gives a page its rank
    related      the pages most like one page
    paths        the shortest chains of links: `breadth_first` finds them, and `chains` counts and lists them
    compare      two rankings side by side: `pairing` matches their pages, and `correlation` has Kendall's tau
    about        what the index is of, and a sentence to cite
    overview     the top pages and the distributions, for the explorer and the report

To add a question, write a function here, a method of `Index` in api/index.py, and a command in jobs/.
A question should start in a moment, so no module here starts an engine or loads a kernel.
"""
