"""A wiki apart from its files.

Every kind of source is read into one `resolved.ResolvedWiki`, whose links have been led through their redirects.
`linkgraph` turns it into `rows`, and an index is built from it.

- `blocks` has the types of its parts, `titles` its dictionary of titles, and `items` the names of Wikidata's items.
- `drops` lists the reasons to drop a link, and `tally` names what else is counted.
- `ends` says where a link ends, `redirects` follows the redirects, and `link_kernels` keep or drop each link.
- `site` is what a wiki says of itself. Its `conventions` for titles follow from that, from its `languages` and from
  its `interwiki` prefixes. `origin` tells two wikis apart, and `projects` lists those of Wikimedia.
"""
