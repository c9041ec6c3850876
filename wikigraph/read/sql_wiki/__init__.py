"""From MediaWiki's SQL tables to a resolved wiki. `reading` runs the steps:

1. `table_set` opens the tables, and `blocks` says what is kept of their rows.
2. `pages` numbers the pages, and `matching` matches `linktarget` and `redirect` with `page`, by title.
   That gives an `IdMap` from a target's id to the end of its links.
3. `joining` reads `pagelinks`, which is nearly all of the work, and needs just two lookups for each row.
4. `redirects` gives each redirect the text of its target.
5. `categories`, `page_props` and `templates` read `categorylinks`, `page_props` and `templatelinks`.
"""
