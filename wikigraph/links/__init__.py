"""From a dump to its links: `xml` reads pages, `rules` finds their links, and `redirects` follows those."""

# Keys of a scan's counts. Every other is a reason for which links were ignored.
PAGES, LINKS, SUPERSEDED, DAMAGED = TOTALS = "pages", "links", "superseded pages", "damaged pages"
REPEATED = "repeated"
