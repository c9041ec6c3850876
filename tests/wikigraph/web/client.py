"""Starts the explorer as a process on loopback, and asks it."""

import json
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

PHONE, DESK = {"width": 320, "height": 568}, {"width": 1280, "height": 720}


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "jobs.explore", *arguments, "--port", "0", "--no-browser", "-q"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip().rstrip("/")
        finally:
            process.terminate()
        complaints = process.stderr.read()
        assert not complaints, complaints


def get(url, path, method="GET", host=None, **parameters):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request(
            method,
            path + f"?{urlencode(parameters, doseq=True)}" * bool(parameters),
            headers={"Host": host} if host else {},
        )
        response = connection.getresponse()
        response.content = response.read()
        response.text = response.content.decode("utf-8-sig", errors="replace")
    return response


def api(url, name, **parameters):
    return json.loads(get(url, f"/api/{name}", **parameters).text)


def said(tab, selector="main"):
    """Without the marks that set titles apart."""
    return tab.inner_text(selector).replace("\u2068", "").replace("\u2069", "")


def is_in_view(locator):
    return locator.evaluate(
        "e => { const box = e.getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight }"
    )


def titles(tab):
    return tab.locator("#rows td.title").all_inner_texts()


def press(tab, control):
    """Clicks a link or a button, and waits for the page that it leads to."""
    with tab.expect_navigation():
        control.click()
