"""Every stale answer is what moto said before the write.

Terraform's calls are recorded once, and then sent again. Around each write the test asks moto
itself every later read of that service, and then asks Raceway, with the write hidden.
"""

import contextlib
import http.client
import json
import os
import re
import shutil
import subprocess
import urllib.parse
import zipfile
from typing import NamedTuple

from support import real
from support.raceway import ROOT, raceway
from support.upstream import stub

LIFE = """
terraform apply -auto-approve -parallelism=1 -var v=1
terraform apply -auto-approve -parallelism=1 -var v=2
terraform destroy -auto-approve -parallelism=1 -var v=2
"""
HIDE = {"match": "*", "effect": "write", "lag": "forever"}
REQUEST_IDS = rb'<(RequestId|HostId)>.*?</\1>|"RequestId": "[^"]*"'


class Call(NamedTuple):
    name: str
    is_write: bool
    request: tuple  # method, target, headers, body

    @property
    def key(self):
        return self.name, self.request[1], self.request[3]


def send(url, method, target, headers=None, body=None):
    connection = http.client.HTTPConnection(urllib.parse.urlsplit(url).netloc, timeout=60)
    with contextlib.closing(connection):
        connection.request(method, target, body, headers or {})
        response = connection.getresponse()
        headers = {name: value for name, value in response.getheaders() if name != "Connection"}
        return response.status, headers, response.read()


def ask(url, call):
    status, _, body = send(url, *call.request)
    return status, re.sub(REQUEST_IDS, b"", body, flags=re.IGNORECASE)


def seed(moto, number):
    """So that a call gets the same ids both times, whatever is sent between."""
    send(moto, "POST", f"/moto-api/seed?a={number}")


@contextlib.contextmanager
def running_moto():
    command = [real.program("moto", "5.1.22", "moto_server"), "-p", "0"]
    environment = os.environ | {"MOTO_ACCOUNT_ID": "000000000000"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment) as process:
        url = next(m[1] for line in process.stderr if (m := re.search(rb"on (http\S+)", line)))
        with subprocess.Popen(["cat"], stdin=process.stderr, stdout=subprocess.DEVNULL):
            try:
                yield url.decode()
            finally:
                process.kill()


def record(tmp_path, moto):
    folder = shutil.copytree(ROOT / "tests/real/upstream/common", tmp_path / "common")
    with zipfile.ZipFile(folder / "f.zip", "w") as archive:
        archive.writestr("f.py", "")
    real.terraform_init(folder, aws="6.46.0")
    requests = []

    def relay(*request):
        seed(moto, len(requests))
        requests.append(request)
        return send(moto, *request)

    environment = os.environ | {"PATH": f"{real.terraform().parent}:{os.environ['PATH']}"}
    with stub(relay) as url:
        options = ("--upstream", f"aws={url}", "--fast-forward", "--report", tmp_path / "report")
        done = raceway("run", *options, "--", "sh", "-ec", LIFE, cwd=folder, env=environment)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    lines = map(json.loads, (tmp_path / "report" / "journal.jsonl").read_text().splitlines())
    return [
        Call(line["call"], "effect" in line, request)
        for line, request in zip(lines, requests, strict=True)
    ]


class Replay:
    def __init__(self, calls, moto, server):
        self.calls, self.moto, self.server = calls, moto, server
        self.stale, self.missed = [], []
        self.sent_by_client, self.sent_too_early = set(), set()
        for index, call in enumerate(calls):
            if call.is_write:
                self.write(index, call)
            else:
                ask(server.url, call)
                self.sent_by_client.add(call.key)

    def write(self, index, call):
        service = call.name.split(".")[0] + "."
        later = [c for c in self.calls[index:] if not c.is_write and c.name.startswith(service)]
        reads = {read.key: read for read in later}.values()
        before = [ask(self.moto, read) for read in reads]
        self.server.control("POST", "faults", json.dumps(HIDE | {"name": f"hide-{index}"}))
        method, target, headers, body = call.request
        send(self.server.url, method, target, headers | {"X-Number": str(index)}, body)
        for read, old in zip(reads, before, strict=True):
            self.judge(call, read, old)
        self.server.control("DELETE", f"faults/hide-{index}")

    def judge(self, write, read, old):
        new = ask(self.moto, read)
        if new != ask(self.moto, read) or (new == old and read.key not in self.sent_by_client):
            return
        got = ask(self.server.url, read)
        assert got in (old, new), (write.name, read.name)
        if new == old:
            return
        # Raceway must not gain from a read that only this test has sent so far.
        if got == old and read.key not in self.sent_too_early - self.sent_by_client:
            self.stale.append((write.name, read.name))
        else:
            self.missed.append((write.name, read.name))
            self.sent_too_early.add(read.key)


def test_a_stale_answer_is_what_moto_said_before_the_write(tmp_path, serve):
    with running_moto() as moto:
        calls = record(tmp_path, moto)
        assert not [call.name for call in calls if call.name.endswith(".unknown")]
        send(moto, "POST", "/moto-api/reset")

        def relay(method, target, headers, body):
            if "X-Number" in headers:
                seed(moto, headers["X-Number"])
            return send(moto, method, target, headers, body)

        with stub(relay) as url:
            replay = Replay(calls, moto, serve("", "--upstream", f"aws={url}"))
    assert replay.server.verdict().get("error") is None
    print(f"{len(replay.stale)} stale, and {len(replay.missed)} missed: {replay.missed}")
    assert len(replay.stale) >= max(70, 0.85 * (len(replay.stale) + len(replay.missed)))
