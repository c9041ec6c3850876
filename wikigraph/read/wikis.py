"""From a wiki's files to the resolved wiki. The reader of another kind of source is chosen here."""

from wikigraph.engine.protocols import Engine
from wikigraph.read.finding import WikiFiles
from wikigraph.read.plan import ReadingPlan
from wikigraph.wiki.resolved import ResolvedWiki


def read_wiki(engine: Engine, files: WikiFiles, plan: ReadingPlan) -> ResolvedWiki:
    # Each reader takes a while to import.
    if files.dumps:
        from wikigraph.read.xml_wiki.reading import read_xml_wiki

        return read_xml_wiki(engine, files, plan)
    from wikigraph.read.sql_wiki.reading import read_sql_wiki

    return read_sql_wiki(engine, files, plan)
