"""Reads the pages of MediaWiki XML dumps, in parallel, and hands them to a scanner, which finds their links.

Start at `reading.py`. In the order in which a dump passes through them, the modules are:

- `parts`, `ranges`: which files are the parts of one dump, and whether a part is absent.
- `header`: what the start of a file says about its format and its wiki. The result is a `Dump`.
- `splits`: cuts a file into splits, which are ranges of bytes with a task each.
- `scan`: the task. It reads one split's pages and gives them to a `Scanner`, which makes blocks of rows.
  - `reader` finds the pages in a `window` on the XML: by `page_kernels` if it can, and else by `xml_reader` (lxml).
  - `pages` has the two forms in which a scanner gets them.
  - `revisions` keeps only the newest of several `<page>` elements with one title.
- `audit`: checks on the driver that the splits of a file have neither gap nor overlap.
- `audited_scan`: runs the tasks under the audit. `distributed` does the same for a file that only Hadoop can open.
- `groups`: gathers the tasks' small blocks into larger groups.
- `reading`: `DumpReading`, through which the rest of the program gets the blocks.

Apart from all that, `schema` and `schema_types` serve the command `wikigraph schema`.
"""
