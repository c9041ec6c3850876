"""From a dump to its links: `xml` reads pages, `rules` finds their links, and `redirects` follows those."""

# Keys of a scan's counts. Every other is a reason for which links were ignored.
PAGES, LINKS, SUPERSEDED, DAMAGED = "pages", "links", "superseded pages", "damaged pages"
LATER, HIDDEN_TEXT, HISTORY = "later pages", "pages with hidden text", "batches with history"
TOTALS = PAGES, LINKS, SUPERSEDED, DAMAGED, LATER, HIDDEN_TEXT, HISTORY
REPEATED = "repeated"
RED_LINK, BROKEN_REDIRECT, LOOP = "to a missing page", "to a broken redirect", "into a redirect loop"
TO_ITSELF, OTHER_NAMESPACE = "to the page itself", "to another namespace"
INVALID_TITLE = "not a valid title"
OTHER_SITE = "to another site"
# The column of links that has their text as written.
LABEL = "label"
