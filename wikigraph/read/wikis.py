"""From a wiki's files to the resolved wiki."""

from pkgutil import resolve_name

from wikigraph.engine.protocols import Engine
from wikigraph.read.finding import WikiFiles
from wikigraph.read.plan import ReadingPlan
from wikigraph.wiki.resolved import ResolvedWiki


def read_wiki(engine: Engine, files: WikiFiles, plan: ReadingPlan) -> ResolvedWiki:
    reader = resolve_name(files.format.reader)
    wiki: ResolvedWiki = reader(engine, files, plan)
    return wiki
