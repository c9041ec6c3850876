"""Finds the links in the wikitext of pages, by one of two sets of rules. `docs/link-rules.md` describes both.

Each set is stated in plain Python, has kernels that do the same faster, and has a `Scanner` for `read.xml` to call.

- `simple` has the simple rules and their scanners, and `simple_kernels` their kernels.
- `mediawiki/` has the rules by which MediaWiki itself reads links.
- `prose/` takes the running text out of a page, in which `mentions` looks for missing links.
- `lowercase` is `str.lower` for the kernels of both.
"""
