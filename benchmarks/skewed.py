"""Wikis of shapes that strain a bound on memory: nearly all of their data is memberships of categories."""

from dataclasses import dataclass
from itertools import islice

_ROWS_A_STATEMENT = 10_000
_CATEGORY = 14


@dataclass(frozen=True)
class FiledWiki:
    """Each of the `pages` is in `each_in` of the `categories`, and links to the next page.

    With `nested`, those pages are themselves categories, so that every membership makes a subcategory.
    """

    pages: int
    each_in: int
    categories: int
    name: str = "Things that were filed under the number"
    nested: bool = False

    def write_xml(self, path):
        namespace, prefix = (_CATEGORY, "Category:") if self.nested else (0, "")
        with open(path, "w", encoding="utf-8") as file:
            file.write('<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">\n')
            for page in range(self.pages):
                filed = "".join(f"[[Category:{name}]]\n" for name in self._categories_of(page))
                file.write(
                    f"<page><title>{prefix}Page {page}</title><ns>{namespace}</ns><id>{page + 1}</id>"
                    f"<revision><text>[[Page {self._next(page)}]]\n{filed}</text></revision></page>\n"
                )
            file.write("</mediawiki>\n")

    def write_sql(self, directory):
        directory.mkdir()
        namespace = _CATEGORY if self.nested else 0
        pages = range(self.pages)
        _write_table(
            directory,
            "page",
            "page_id page_namespace page_title page_is_redirect page_len",
            (f"{page + 1},{namespace},'Page_{page}',0,1000" for page in pages),
        )
        _write_table(directory, "redirect", "rd_from rd_namespace rd_title rd_interwiki", [])
        _write_table(
            directory,
            "pagelinks",
            "pl_from pl_namespace pl_title",
            (f"{page + 1},0,'Page_{self._next(page)}'" for page in pages),
        )
        _write_table(
            directory,
            "categorylinks",
            "cl_from cl_to",
            (f"{page + 1},'{name.replace(' ', '_')}'" for page in pages for name in self._categories_of(page)),
        )

    def _next(self, page):
        return (page + 1) % self.pages

    def _categories_of(self, page):
        step = self.categories // self.each_in
        return (f"{self.name} {(page + k * step) % self.categories}" for k in range(self.each_in))


def _write_table(directory, name, columns, rows):
    fields = ",\n".join(f"  `{column}` blob" for column in columns.split())
    with open(directory / f"filedwiki-20260101-{name}.sql", "w", encoding="utf-8") as file:
        file.write("-- MariaDB dump 10.19\n--\n-- Host: localhost    Database: filedwiki\n\n")
        file.write(f"CREATE TABLE `{name}` (\n{fields}\n) ENGINE=InnoDB;\n")
        rows = iter(rows)
        while some := list(islice(rows, _ROWS_A_STATEMENT)):
            file.write(f"INSERT INTO `{name}` VALUES ({'),('.join(some)});\n")
        file.write("-- Dump completed on 2026-01-01 12:00:00\n")
