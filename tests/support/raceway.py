"""Drives the built program as its users do."""

import contextlib
import http.client
import json
import os
import subprocess
import sys
import urllib.parse
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RACEWAY_BUILD", ROOT / "build")).resolve()
RACEWAY = BUILD / "raceway"


def example_client(bug, form):
    return BUILD / "clients" / bug / form


def raceway(*arguments, timeout=300, **options):
    """Runs the program to its end."""
    return subprocess.run(
        [RACEWAY, *map(str, arguments)],
        stdin=None if "input" in options else subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=timeout,
        **options,
    )


def upstream_options(scenario):
    """What a scenario's text says that it needs."""
    return ["--upstream", "aws=moto"] if "--upstream aws=moto" in scenario else []


def repeats(default):
    """How often a test repeats a run; RACEWAY_REPEAT overrides the number that suits CI."""
    return int(os.environ.get("RACEWAY_REPEAT", default))


@contextlib.contextmanager
def busy_cores():
    spinners = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count())
    ]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


class Server:
    """A running `raceway serve`. `env` is the environment of a shell that has sourced its file."""

    def __init__(self, folder, scenario, options):
        self.dir = folder / "files"
        (folder / "scenario.yaml").write_text(scenario or "{}")
        self.process = subprocess.Popen(
            [RACEWAY, "serve", "--port", "0", "--dir", self.dir, "--scenario", "scenario.yaml"]
            + list(options),
            cwd=folder,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url, "the server did not start"
        self.port = urllib.parse.urlsplit(self.url).port
        sourced = subprocess.check_output(["sh", "-c", '. "$0" && env -0', self.dir / "env"])
        self.env = dict(entry.split("=", 1) for entry in sourced.decode().split("\0") if entry)

    def request(self, method, path, body=None, headers=None):
        """Plain HTTP on a connection of its own. Returns the status and the body's text."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode()

    def control(self, method, path, body=None):
        status, text = self.request(method, "/_raceway/" + path, body)
        assert status < 300, text
        return text

    def journal(self, **filters):
        text = self.control("GET", "journal?" + urllib.parse.urlencode(filters))
        return [json.loads(line) for line in text.splitlines()]

    def verdict(self):
        return json.loads(self.control("GET", "verdict"))

    def state(self):
        return json.loads(self.control("GET", "state"))

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0
