"""Step one: from a dump to its links."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

from minispark.fs import PathLike, Paths
from wikigraph.options import LinkOptions, count, documented, switch
from wikigraph.progress import ProgressCallback

if TYPE_CHECKING:
    import pyarrow as pa

    from wikigraph.read.extraction import LinkSummary


@documented
@dataclass(frozen=True)
class LinkGraph(LinkOptions):
    """The links of a MediaWiki XML dump, in its order, or of SQL link tables: a row `source, target` for each.

    Nothing is read before `to_table` or `write`. Both run on `context`, a SparkContext of minispark or of
    PySpark; by default, on a new minispark context with every core.

    Args:
        dumps: a file, a directory of parts, `-` for standard input, or a list of these.
        {options}

    >>> import wikigraph
    >>> wikigraph.LinkGraph(wikigraph.sample_dump(), limit=1).to_table().to_pylist()
    [{'source': 'solar system', 'target': 'sun'}]
    """

    dumps: Paths
    _: KW_ONLY
    sort: bool = switch("order by source, then target, by code point")
    limit: int | None = count(None, "keep only the first so many rows of the result")

    def to_table(self, context: Any = None) -> "pa.Table":
        """The rows as an Arrow table, which must fit in memory."""
        from wikigraph.engine.choice import open_engine
        from wikigraph.read.extraction import extract_links
        from wikigraph.read.finding import find_wiki

        with open_engine(context) as engine:
            files = find_wiki(engine, self.dumps)
            return extract_links(engine, files, self, sort=self.sort, limit=self.limit).result.table()

    def write(
        self,
        output: PathLike,
        context: Any = None,
        *,
        format: str | None = None,
        progress: ProgressCallback | None = None,
    ) -> "LinkSummary":
        """Write the rows to a text file, a Parquet file, a directory of parts or `-`, whole or not at all.

        The `format` of text is tsv, csv, jsonl or graphml.
        """
        from wikigraph.engine.choice import open_engine
        from wikigraph.read.extraction import extract_links
        from wikigraph.read.finding import find_wiki
        from wikigraph.write.destination import Destination
        from wikigraph.write.output import write

        with open_engine(context, progress, output) as engine:
            destination = Destination.at(engine, output).formatted(format, course_step=True, of_links=True)
            files = find_wiki(engine, self.dumps)
            destination.refuse_inputs(engine, files.names)
            links = extract_links(engine, files, self, sort=self.sort, limit=self.limit)
            write(engine, links.result, destination)
            return links.summary()
