"""The formats of text that `format=` chooses. A job's own tab-separated rows need no printer: their blocks print them.

rows            the base class `Printer`, and TSV, CSV and JSON Lines
wikitext        a table for a wiki
graphml         the GraphML of `linkgraph`, which has links alone
subgraph        the GraphML of `links`, which has pages with their columns too
graphml_markup  what those two share
texts           turns a column of any type into text or JSON
"""
