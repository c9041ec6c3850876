"""Finds the pages that a user's keys name. A *key* is a title, a URL, a page id or a Wikidata item.

`attach`, `lookup` and the filter `in_` share this. Start at `page_keys`, which chooses how to read a column.

    key_kinds        tells titles, ids and items apart by their looks and their headers
    title_keys       tries a title's spellings in turn, which `key_spellings` and `key_urls` make
    key_rows         scans a column of the index for the keys
    found_pages      the result; `unmatched_keys` words what is said of the keys that found no page
"""
