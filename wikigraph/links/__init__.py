"""From a dump to its links: `xml` reads pages, `rules` finds their links, and `redirects` follows those."""

# Two keys of a scan's counts. Every other is a reason for which links were ignored.
PAGES, LINKS = "pages", "links"
