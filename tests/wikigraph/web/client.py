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
            method, path + f"?{urlencode(parameters)}" * bool(parameters), headers={"Host": host} if host else {}
        )
        response = connection.getresponse()
        response.text = response.read().decode("utf-8-sig")
    return response


def api(url, name, **parameters):
    return json.loads(get(url, f"/api/{name}", **parameters).text)
