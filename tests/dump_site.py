"""A site of dumps on loopback, whose status files are made from a real one, and whose answers can be spoilt."""

import hashlib
import json
import random
import re
import threading
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

REAL_STATUS = "data/downloads/enwiki-20240801-dumpstatus.json"
JOBS = {
    "page.sql": "pagetable",
    "redirect.sql": "redirecttable",
    "pagelinks.sql": "pagelinkstable",
    "linktarget.sql": "linktargettable",
    "categorylinks.sql": "categorylinkstable",
    "page_props.sql": "pagepropstable",
    "siteinfo-": "namespaces",
    "pages-articles": "articlesdump",
}
XML, PROPS = "pages-articles.xml.bz2", "page_props.sql.gz"
FILES = {XML: random.Random(1).randbytes(300_000), PROPS: b"props"}
WHOLE = {f"xwiki-20261001-{name}": content for name, content in FILES.items()}


def downloaded_in(directory):
    """The files and their bytes, without `download`'s list of them."""
    files = [path for path in directory.iterdir() if path.is_file() and not path.match(".wikigraph-download*.json")]
    return {path.name: path.read_bytes() for path in files}


class DumpSite(ThreadingHTTPServer):
    """`faults[name]` are functions that answer, in turn, the next requests for a path that ends in that name."""

    def __init__(self, real_status):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self._real = f"http://127.0.0.1:{self.server_port}", real_status
        self.pages, self.faults, self.requests = {}, defaultdict(list), []
        self.does_ranges, self.lock, self.open, self.most_open = True, threading.Lock(), 0, 0
        self.tls = None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add_run(self, wiki, date, files, **statuses):
        """`files` go by what follows WIKI-DATE- in their names. A job whose status is None is left out."""
        jobs = json.loads(self._real.replace("enwiki", wiki).replace("20240801", date))["jobs"]
        for job in JOBS.values():
            jobs[job]["files"] = {}
        for ending, content in files.items():
            self.pages[path := f"/{wiki}/{date}/{wiki}-{date}-{ending}"] = content
            sums = {name: hashlib.new(name, content).hexdigest() for name in ("md5", "sha1")}
            job = next(job for start, job in JOBS.items() if ending.startswith(start))
            jobs[job]["files"][f"{wiki}-{date}-{ending}"] = {"size": len(content), "url": path, **sums}
        for job, status in statuses.items():
            jobs[job]["status"] = status
        self.set_status(wiki, date, {name: job for name, job in jobs.items() if job["status"]})
        listing = self.pages.get(f"/{wiki}/", b'<a href="../">../</a><a href="latest/">latest/</a>')
        self.pages[f"/{wiki}/"] = listing + f'<a href="{date}/">{date}/</a>'.encode()
        return jobs

    def add_export(self, wiki, month, ranges):
        """A Content File Export of a month such as 2026-11. Returns its parts."""
        folder = f"/other/mediawiki_content_current/{wiki}/{month}-01/xml/bzip2"
        parts = {f"{wiki}-{month}-01-{each}.xml.bz2": each.encode() * 1000 for each in ranges}
        self.pages |= {f"{folder}/{name}": content for name, content in parts.items()}
        sums = (f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in parts.items())
        self.pages[f"{folder}/SHA256SUMS"] = "".join(sums).encode()
        return parts

    def add_views(self, month, content, root=""):
        """A month such as 2026-11. Without `content`, it has only its folder. Returns the file's path."""
        monthly, year = f"{root}/other/pageview_complete/monthly", month[:4]
        for folder, name in ((monthly, year), (f"{monthly}/{year}", month)):
            self.pages[f"{folder}/"] = self.pages.get(f"{folder}/", b"") + f'<a href="{name}/">{name}/</a>'.encode()
        path = f"{monthly}/{year}/{month}/pageviews-{month.replace('-', '')}-user.bz2"
        if content is not None:
            self.pages[path] = content
        return path

    def remove_run(self, wiki, date):
        self.pages = {path: page for path, page in self.pages.items() if not path.startswith(f"/{wiki}/{date}/")}
        self.pages[f"/{wiki}/"] = self.pages[f"/{wiki}/"].replace(f'<a href="{date}/">{date}/</a>'.encode(), b"")

    def set_status(self, wiki, date, jobs):
        self.pages[f"/{wiki}/{date}/dumpstatus.json"] = json.dumps({"jobs": jobs, "version": "0.8"}).encode()

    def asked(self, ending):
        """The Range of each GET."""
        return [head["Range"] for method, path, head in self.requests if method == "GET" and path.endswith(ending)]

    def get_request(self):
        """With an SSLContext as `tls`, the site speaks HTTPS."""
        connection, address = super().get_request()
        if self.tls:
            # The request's own thread shakes hands. Here, that would keep the next client waiting.
            connection = self.tls.wrap_socket(connection, server_side=True, do_handshake_on_connect=False)
        return connection, address

    def handle_error(self, *_):
        """Clients hang up, and are killed."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, path = self.server, urlsplit(self.path).path
        with site.lock:
            site.requests.append((self.command, self.path, self.headers))
            site.open += 1
            site.most_open = max(site.most_open, site.open)
            fault = next(
                (faults.pop(0) for name, faults in site.faults.items() if path.endswith(name) and faults), None
            )
        self.content, self._is_counted = site.pages.get(path), True
        (fault or _Handler.serve)(self)

    do_HEAD = do_GET

    def serve(self, most=None):
        """With `most`, the connection breaks after so many bytes."""
        if self.content is None:
            return self.answer(404)
        asked, size = re.match(r"bytes=(\d+)-", self.headers.get("Range", "")), len(self.content)
        if not asked or not self.server.does_ranges:
            return self.answer(200, self.content, most)
        start = int(asked[1])
        headers = {"Content-Range": f"bytes {start}-{size - 1}/{size}"}
        return self.answer(206, self.content[start:], most, **headers) if start < size else self.answer(416)

    def answer(self, status, body=b"", most=None, **headers):
        with self.server.lock:  # Before the last byte goes, after which the client may ask again.
            self.server.open -= 1
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body[:most] if self.command == "GET" else b"")

    def answer_without_length(self, pieces):
        """The body ends where the connection does."""
        self.send_response(200)
        self.end_headers()
        with suppress(OSError):
            for piece in pieces if self.command == "GET" else ():
                self.wfile.write(piece)

    def log_message(self, *_):
        pass
