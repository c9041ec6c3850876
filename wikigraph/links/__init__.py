"""The rules that turn pages into links."""

# Two keys of a scan's counts. Every other is a reason for which links were ignored.
PAGES, LINKS = "pages", "links"
