"""The simple rules with lxml and a regular expression, streaming. Usage: DUMP.xml OUT.tsv re|regex"""

import importlib
import sys

from lxml import etree

patterns = importlib.import_module(sys.argv[3])
LINK = patterns.compile(r"\[\[(?!\[)([^\[\]]*(?:(?:\[(?!\[)|\](?!\]))[^\[\]]*)*)\]\]")
SPOILT = patterns.compile(r"[#\t\r\n]")

with open(sys.argv[2], "w", encoding="utf-8", newline="\n") as out:
    for _, page in etree.iterparse(sys.argv[1], tag="{*}page", huge_tree=True):
        source = page.findtext("{*}title").strip(" \t\r\n").lower()
        for link in LINK.findall(page.findtext("{*}revision/{*}text") or ""):
            target = link.partition("|")[0].strip(" \t\r\n").lower()
            if target and not SPOILT.search(target) and (":" not in target or target.startswith("category:")):
                out.write(f"{source}\t{target}\n")
        page.clear()
        while page.getprevious() is not None:
            del page.getparent()[0]
