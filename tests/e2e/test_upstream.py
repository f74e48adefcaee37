"""--upstream aws, in front of servers that the tests play."""

import hashlib
import json
import os
import random
import socket

import pytest
from support.explore import Explored
from support.raceway import raceway
from support.upstream import signed, stub

GET_ROLE = ("sh", "-c", 'curl -sS -H "$0" -d Action=GetRole "$AWS_ENDPOINT_URL"')
GET_ROLE += ("Authorization: " + signed("iam")["Authorization"],)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["aws=https://aws.example"], "aws.example is not on loopback"),
        (["aws=http://127.0.0.1.example:5000"], "is not on loopback"),
        (["aws=http://user:secret@127.0.0.1:5000"], "with no user or query"),
        (["aws=127.0.0.1:5000"], "needs a URL such as"),
        (["aws=http://127.0.0.1:5000/a"], "cannot have a path"),
        (["k8s=http://127.0.0.1:5000"], "one of aws=moto, aws=URL"),
        (["http://user:secret@127.0.0.1:5000"], "one of aws=moto, aws=URL"),
        (["moto"], "one of aws=moto, aws=URL"),
        (["aws=moto", "--upstream", "AWS=moto"], "is given twice"),
    ],
)
def test_a_bad_value_is_refused_before_anything_runs(options, message):
    result = raceway("run", "--upstream", *options, "--", "echo", "ran")
    assert (result.returncode, result.stdout) == (125, "")
    assert message in result.stderr and "secret" not in result.stderr


def test_raceway_is_not_its_own_upstream():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
    result = raceway("serve", "--port", port, "--upstream", f"aws=http://localhost:{port}")
    assert result.returncode == 125 and "which is Raceway's own" in result.stderr


@pytest.mark.parametrize(
    ("script", "message"),
    [(None, "micromamba install"), ("echo No module named flask; exit 3", "No module named flask")],
)
def test_a_moto_that_cannot_start_is_explained(tmp_path, script, message):
    if script:
        (tmp_path / "moto_server").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "moto_server").chmod(0o755)
    environment = os.environ | {"PATH": str(tmp_path)}
    result = raceway("run", "--upstream", "aws=moto", "--", "/bin/true", env=environment)
    assert result.returncode == 125 and message in result.stderr


@pytest.mark.parametrize(
    "answer",
    [b"", b"SSH-2.0\r\n", b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n<a", (500, {}, b"Oops")],
)
def test_a_garbled_upstream_is_an_error(tmp_path, answer):
    with stub(lambda *_: answer) as url:
        options = ("--upstream", f"aws={url}", "--report", tmp_path / "report")
        result = raceway("run", *options, "--", *GET_ROLE)
    assert result.returncode == 125
    assert f"the AWS upstream at {url}" in result.stderr
    assert not json.loads((tmp_path / "report" / "verdict.json").read_text())["passed"]


def test_an_upstream_that_is_down_is_an_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        result = raceway("run", "--upstream", f"aws={url}", "--", *GET_ROLE)
    assert result.returncode == 125 and "did not answer iam.GetRole" in result.stderr


REFUSAL = b"<ErrorResponse><Error><Code>ServiceFailure</Code></Error></ErrorResponse>"


@pytest.mark.parametrize(
    ("failure", "good_runs"),
    [
        (b"", {1, 2}),
        (b"", {1, 2, 4}),
        ((500, {}, b"Oops"), {1, 2}),
        ((500, {}, REFUSAL), {1, 2}),
        # The failure of run 3 brings about the last clean run, which is made twice.
        ((500, {}, REFUSAL), {1, 2, 4, 5}),
    ],
)
def test_an_upstream_that_fails_during_a_search_gives_no_finding(tmp_path, failure, good_runs):
    runs = tmp_path / "runs"

    def answer(*_):
        return (200, {}, b"<a/>") if runs.stat().st_size in good_runs else failure

    ask = 'curl -sf -H "$0" -d Action=$action "$AWS_ENDPOINT_URL"'
    script = f"echo >>{runs}; for action in GetRole GetUser; do {ask} || {ask} || exit; done"
    (tmp_path / "work").mkdir()
    with stub(answer) as url:
        command, options = ["sh", "-c", script, GET_ROLE[-1]], ["--upstream", f"aws={url}"]
        explored = Explored(
            tmp_path / "out", *options, command=command, cwd=tmp_path / "work", statuses=[125]
        )
    assert (explored.findings, explored.summary["complete"]) == ({}, False)


def test_a_body_of_100_megabytes_passes_both_ways(serve):
    data = random.Random(1).randbytes(1000).hex().encode() * 50_000
    stored = {}

    def answer(method, target, _headers, body):
        stored.setdefault(target, body)
        return 200, {}, stored[target] if method == "GET" else b""

    with stub(answer) as url:
        server = serve("", "--upstream", f"aws={url}")
        assert server.request("PUT", "/logs/big", data, signed("s3"))[0] == 200
        text = server.request("GET", "/logs/big", None, signed("s3"))[1]
    assert hashlib.sha256(text.encode()).digest() == hashlib.sha256(data).digest()


@pytest.mark.parametrize(
    ("action", "calls"),
    [
        ("reply: {error: Throttling}", 0),
        ("reply: {error: Throttling, commit: true}", 1),
        ("cut: before", 0),
        ("cut: after", 1),
        ("hold: 10ms", 1),
    ],
)
def test_an_action_decides_whether_the_call_reaches_the_upstream(tmp_path, action, calls):
    (tmp_path / "s.yaml").write_text(f"faults: [{{match: iam.GetRole, {action}}}]")
    seen = []
    with stub(lambda *request: seen.append(request) or (200, {}, b"<a/>")) as url:
        options = ("--upstream", f"aws={url}", "--report", tmp_path / "report")
        raceway("run", tmp_path / "s.yaml", *options, "--", *GET_ROLE)
    assert json.loads((tmp_path / "report" / "verdict.json").read_text())["faults"][0]["fired"] == 1
    assert len(seen) == calls
