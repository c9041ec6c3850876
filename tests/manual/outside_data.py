"""What the manual's `shell-session` blocks read."""

import bz2
import gzip
import re
import shutil
import xml.etree.ElementTree as ET

from tests.dump_site import PROPS, XML
from tests.manual.examples import ROOT

_CORNISH_DISAMBIGUATION = re.compile(r"\{\{\s*(klerheans|disambig)\s*[|}]", re.IGNORECASE)
_PAGE_PROPS = """\
CREATE TABLE `page_props` (`pp_page` int, `pp_propname` varbinary(60), `pp_value` blob, `pp_sortkey` float);
INSERT INTO `page_props` VALUES {rows};
-- Dump completed
"""


def lay_out(shared, site, folder):
    """Puts the sample and the Cornish Wikipedia on the site of dumps, and a part of the English one in the folder."""
    sample = ROOT / "data"
    dump = bz2.compress((sample / "sample.xml").read_bytes())
    site.add_run("skywiki", "20260101", {XML: dump, PROPS: gzip.compress((sample / "page_props.sql").read_bytes())})
    site.add_views("2025-12", bz2.compress((sample / "pageviews-202512-user").read_bytes()))

    cornish = shared / "data/wikis/kwwiki-2022.xml.bz2"
    site.add_run("kwwiki", "20220701", {XML: cornish.read_bytes(), PROPS: _cornish_page_props(cornish)})

    shutil.copy(shared / "data/dumps/enwiki-2006-100mb.xml.bz2", folder)


def _cornish_page_props(dump):
    """The copy of that wiki has only its XML. Wikimedia's table would mark the pages that use these templates."""
    with bz2.open(dump) as xml:
        pages = ET.parse(xml).findall("{*}page")
    marked = [page for page in pages if _CORNISH_DISAMBIGUATION.search(page.findtext("{*}revision/{*}text"))]
    rows = ",".join(f"({page.findtext('{*}id')},'disambiguation','',NULL)" for page in marked)
    return gzip.compress(_PAGE_PROPS.format(rows=rows).encode())
