"""A wiki apart from its files.

Every format of wiki is read into one `resolved.ResolvedWiki`, whose links have been led through their redirects. Start
there. `linkgraph` turns it into `rows`, and an index is built from it.

    blocks, titles     the types of its parts, and its dictionary of titles
    drops, tally       the reasons to drop a link, and what else is counted
    ends               where a link ends
    redirects          works that out for every title
    link_kernels       keep or drop each link
    joining, id_map    do so for links that come as pairs of ids
    items              the names of Wikidata's items
    templates          marks the pages that use some templates as disambiguation pages

The rest describes a wiki:

    site, origin       what a wiki says of itself, and whether two are the same
    conventions        its rules for titles. They follow from its site, its `languages` and its `interwiki` prefixes
    link_texts         the text that a reader sees of a link. `ending_kernels` has a part of that for kernels
    prose              the form in which a page's running text is kept
    projects           Wikimedia's projects
    semantic           the extension Semantic MediaWiki
"""
