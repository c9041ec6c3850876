"""What the manual's `shell-session` blocks read."""

import bz2
import gzip
import json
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

    site.add_run("kwwiki", "20220701", _cornish_run(shared / "data/wikis/kwwiki-2022.xml.bz2"))

    shutil.copy(shared / "data/dumps/enwiki-2006-100mb.xml.bz2", folder)


def _cornish_run(dump):
    """The copy of that wiki has only its XML, so the two other files of a run are made from that."""
    with bz2.open(dump) as xml:
        root = ET.parse(xml)
    return {XML: dump.read_bytes(), PROPS: _page_props_of(root), "siteinfo-namespaces.json.gz": _siteinfo_of(root)}


def _page_props_of(root):
    pages = root.findall("{*}page")
    marked = [page for page in pages if _CORNISH_DISAMBIGUATION.search(page.findtext("{*}revision/{*}text"))]
    rows = ",".join(f"({page.findtext('{*}id')},'disambiguation','',NULL)" for page in marked)
    return gzip.compress(_PAGE_PROPS.format(rows=rows).encode())


def _siteinfo_of(root):
    namespaces = {
        each.get("key"): {"id": each.get("key"), "*": each.text or "", "content": each.get("key") == "0"}
        for each in root.findall("{*}siteinfo/{*}namespaces/{*}namespace")
    }
    return gzip.compress(json.dumps({"query": {"namespaces": namespaces}}).encode())
