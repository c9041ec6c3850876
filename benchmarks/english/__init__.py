"""A generated wiki in the English Wikipedia's proportions, at any share of its size, with its true counts.

- `wiki` has the pages, their titles and their topics, and counts the links that are drawn.
- `passages` cuts real articles into text with gaps for links.
- `xml_dump` and `sql_dump` write the wiki as each kind of dump.
"""
