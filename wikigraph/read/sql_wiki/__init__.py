"""From MediaWiki's SQL tables to a resolved wiki. `reading` runs the steps:

1. `table_set` opens the tables, and `blocks` says what is kept of their rows.
2. `pages` numbers the pages, and `matching` matches `linktarget` and `redirect` with `page`, by title.
   That gives an `IdMap` from a target's id to the end of its links.
3. `joining` reads `pagelinks`, which is nearly all of the work, and needs just two lookups for each row.
4. `categories` and `items` read `categorylinks` and `page_props`.
"""
