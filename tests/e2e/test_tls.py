"""Handshakes, rotation and bundle files, over real sockets."""

import concurrent.futures
import http.client
import json
import os
import socket
import ssl
import time

import pytest
from support.raceway import raceway
from support.tls import await_lines

LIST = "/api/v1/namespaces/default/configmaps"


def trusting(path):
    return ssl.create_default_context(cafile=path)


def connect(server, context=None):
    context = context or trusting(server.dir / "ca.pem")
    connection = http.client.HTTPSConnection("localhost", server.port, context=context, timeout=60)
    connection.connect()
    return connection


def send(connection, server, path):
    (user,) = json.loads((server.dir / "kubeconfig").read_text())["users"]
    connection.request("GET", path, headers={"Authorization": "Bearer " + user["user"]["token"]})
    return connection.getresponse()


def status(connection, server, path="/version"):
    response = send(connection, server, path)
    response.read()
    return response.status


def client_hello():
    outgoing = ssl.MemoryBIO()
    client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_bio(
        ssl.MemoryBIO(), outgoing, server_hostname="localhost"
    )
    with pytest.raises(ssl.SSLWantReadError):
        client.do_handshake()
    return outgoing.read()


def dial(server, data):
    peer = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    peer.sendall(data)
    return peer


def await_parked(server):
    deadline = time.monotonic() + 60
    while server.verdict()["parked"] == 0:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def outcomes(lines):
    return [(line["call"], line["status"], line.get("error")) for line in lines]


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_only_refused_handshakes_are_calls_unless_the_scenario_names_them(serve, version):
    server = serve("faults: [{match: '*', times: always, hold: 1ms}]")
    context = trusting(server.dir / "ca.pem")
    context.maximum_version = version
    assert status(connect(server, context), server) == 200
    assert server.verdict()["calls"] == 1

    server.control("POST", "cert", "leaf: expired")
    with pytest.raises(ssl.SSLCertVerificationError, match="certificate has expired"):
        connect(server, context)
    (line,) = await_lines(server, call="tls.*")
    assert (line["object"], line["status"]) == ("localhost", 495)
    assert (line["error"], line["detail"]["leaf"]) == ("certificate_expired", "expired")
    assert "fault" not in line


def test_rules_act_on_handshakes(serve):
    server = serve("""faults:
      - {match: tls.handshake, cut: before}
      - {match: tls.handshake, skip: 1, cut: {at: before, how: close}}
      - {match: tls.handshake, skip: 2, reply: {error: internal_error}}
      - {match: tls.handshake, skip: 3, cut: after}
      - {match: tls.handshake, skip: 4, cert: {leaf: unknown-issuer}}
      - {match: tls.handshake, skip: 5, cert: {leaf: valid}}
    """)
    for error, text in [
        (ConnectionResetError, "reset"),
        (ssl.SSLError, "EOF"),
        (ssl.SSLError, "internal error"),
        (OSError, "reset|pipe|EOF|closed"),
        (ssl.SSLError, "unable to get local issuer"),
    ]:
        with pytest.raises(error, match=text):
            status(connect(server), server)
    await_lines(server, 5)
    assert status(connect(server), server) == 200
    assert outcomes(server.journal()) == [
        ("tls.handshake", 0, None),
        ("tls.handshake", 0, None),
        ("tls.handshake", 500, "internal_error"),
        ("tls.handshake", 200, None),
        ("tls.handshake", 495, "unknown_ca"),
        ("tls.handshake", 200, None),
        ("k8s.version", 200, None),
    ]


@pytest.mark.parametrize("stage", ["before", "after"])
def test_a_held_handshake_keeps_only_its_own_request_waiting(serve, stage):
    server = serve(
        f"faults: [{{match: tls.handshake, hold: {{at: {stage}, until: {{signal: go}}}}}}]"
    )
    with concurrent.futures.ThreadPoolExecutor() as pool:
        held = pool.submit(lambda: status(connect(server), server, LIST))
        await_parked(server)
        assert status(connect(server), server) == 200
        assert server.journal(call="k8s.configmaps.list") == []
        server.control("POST", "signals/go")
        assert held.result() == 200


@pytest.mark.parametrize("scenario", ["", "expect: [{match: tls.handshake}]"])
def test_garbage_or_a_stall_costs_only_that_connection(serve, scenario):
    server = serve(scenario)
    hello = client_hello()
    with dial(server, hello[:20]), dial(server, hello) as stalled:
        assert stalled.recv(1)
        for garbage in [b"\x16garbage" * 9, hello[:9] + bytes(len(hello) - 9), hello + b"x" * 99]:
            with dial(server, garbage) as peer:
                while peer.recv(4096):
                    pass
        assert status(connect(server), server) == 200
        assert outcomes(server.journal(status="4xx")) == [("tls.handshake", 400, "broken")] * 3
        server.control("POST", "reset")
    assert status(connect(server), server) == 200


@pytest.mark.parametrize("scenario", ["{}", "faults: [{match: tls.handshake, hold: 1ms}]"])
def test_a_hello_that_comes_with_its_connect_is_answered(serve, scenario):
    tunnel = b"CONNECT tfe.raceway.test:443 HTTP/1.1\r\nHost: tfe.raceway.test\r\n\r\n"
    with dial(serve(scenario), tunnel + client_hello()) as peer, peer.makefile("rb") as answer:
        assert answer.readline().startswith(b"HTTP/1.1 200")
        assert answer.read(3) == b"\r\n\x16"


def test_a_client_that_leaves_a_held_handshake_is_noted(serve):
    server = serve("faults: [{match: tls.handshake, hold: {until: {signal: go}}}]")
    with dial(server, client_hello()):
        await_parked(server)
    server.control("POST", "signals/go")
    assert outcomes(await_lines(server)) == [("tls.handshake", 499, "abandoned")]


def test_rotation_keeps_connections_unless_told_to_drop_them(serve):
    server = serve()
    old = trusting(server.dir / "ca.pem")
    idle, watching = connect(server, old), connect(server, old)
    watch = send(watching, server, LIST + "?watch=true")
    plain = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    plain.connect()

    server.control("POST", "cert", "issuer: second")
    assert status(idle, server) == 200
    with pytest.raises(ssl.SSLCertVerificationError):
        connect(server, old)
    assert status(connect(server), server) == 200

    server.control("POST", "cert", "connections: drop")
    assert idle.sock.recv(1) == b""
    with pytest.raises((OSError, http.client.IncompleteRead)):
        watch.read()
    assert status(plain, server) == 200


def test_the_call_that_drops_connections_gets_its_answer_first(serve):
    server = serve("faults: [{match: k8s.*.list, cert: {connections: drop}}]")
    response = send(connect(server), server, LIST)
    assert json.load(response)["kind"] == "ConfigMapList"
    assert response.headers["Connection"] == "close"


def test_a_session_cannot_be_resumed_past_a_rotation(serve):
    server = serve()
    context = trusting(server.dir / "ca.pem")
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    first = connect(server, context)
    server.control("POST", "cert", "issuer: second")
    with pytest.raises(ssl.SSLCertVerificationError):
        context.wrap_socket(
            dial(server, b""), server_hostname="localhost", session=first.sock.session
        )


def public_files(server):
    return {
        str(path.relative_to(server.dir)): path.read_text() for path in server.dir.rglob("*.pem")
    }


def test_starting_afresh_restores_the_chain_and_the_files(serve):
    server = serve("tls: {bundles: {a: first-expired, b: [first, second]}}")
    before = public_files(server)
    assert before["bundles/b.pem"].count("BEGIN CERTIFICATE") == 2
    server.control("POST", "cert", "{issuer: third, leaf: expired, bundles: {a: third}}")
    (server.dir / "bundles" / "b.pem").unlink()
    (server.dir / "bundles" / "mine.pem").write_text("kept")
    changed = public_files(server)
    assert changed["ca.pem"] == changed["bundles/a.pem"] != before["ca.pem"]
    assert all(
        "PRIVATE" not in path.read_text() for path in server.dir.rglob("*") if path.is_file()
    )

    for bad in ["tls: {bundles: {c: first}}\nnonsense: 1", "tls: {bundles: {../../c: first}}"]:
        assert server.request("PUT", "/_raceway/scenario", bad)[0] == 400
    assert public_files(server) == changed
    assert list(server.dir.parent.glob("*.pem")) == []

    server.control("POST", "reset")
    assert public_files(server) == before | {"bundles/mine.pem": "kept"}
    assert status(connect(server), server) == 200
    server.control("PUT", "scenario", "{}")
    assert os.listdir(server.dir / "bundles") == ["mine.pem"]


def test_serve_replaces_no_bundle_that_is_not_its_own(tmp_path):
    (tmp_path / "bundles").mkdir()
    (tmp_path / "bundles" / "internal.pem").write_text("mine")
    result = raceway("serve", "--port", 0, "--dir", tmp_path, "--scenario", "tfe-stale-bundle")
    assert result.returncode == 125
    assert (tmp_path / "bundles" / "internal.pem").read_text() == "mine"


SHOW_TRUST = """
curl -fsS -o /dev/null "$RACEWAY_URL/_raceway/cert" -d "issuer: second"
cat "$RACEWAY_DIR/ca.pem" && printf '\\0' && cat "$SSL_CERT_FILE"
"""


SYSTEM_ROOTS = ssl.get_default_verify_paths().openssl_cafile
ALLOWED = ["--allow-host", "a.test"]


@pytest.mark.parametrize(
    ("inherited", "options", "kept"),
    [
        ("", [], os.devnull),
        (SYSTEM_ROOTS, [], os.devnull),
        ("", ALLOWED, SYSTEM_ROOTS),
        ("own.pem", [], "own.pem"),
        ("own.pem", ALLOWED, "own.pem"),
    ],
)
def test_ssl_cert_file_follows_and_keeps_the_roots_in_use(tmp_path, inherited, options, kept):
    (tmp_path / "own.pem").write_text("the user's own roots\n")
    environment = os.environ | {"SSL_CERT_FILE": inherited}
    result = raceway("run", *options, "--", "sh", "-ec", SHOW_TRUST, env=environment, cwd=tmp_path)
    root, trusted = result.stdout.split("\0")
    assert trusted == root + (tmp_path / kept).read_text()


@pytest.mark.parametrize(
    ("retries", "passes"), [([], False), (["--retry", "2", "--retry-all-errors"], True)]
)
def test_only_a_client_that_retries_outlasts_a_certificate_that_is_not_yet_valid(retries, passes):
    script = 'curl -sS --cacert "$RACEWAY_DIR/ca.pem" "$@" "$RACEWAY_HTTPS_URL/version"'
    pause = ["--retry-delay", "1"]
    result = raceway("run", "tls-not-yet-valid", "--", "sh", "-c", script, "sh", *retries, *pause)
    assert "certificate is not yet valid" in result.stderr
    assert (result.returncode == 0) == passes


@pytest.mark.parametrize(("file", "passes"), [("copy.pem", False), ("$RACEWAY_DIR/ca.pem", True)])
def test_only_a_client_that_rereads_its_ca_file_outlasts_a_rotation(tmp_path, file, passes):
    script = f"""
        cp "$RACEWAY_DIR/ca.pem" copy.pem
        for turn in 1 2; do curl -sS --cacert "{file}" "$RACEWAY_HTTPS_URL{LIST}"; done
    """
    result = raceway("run", "tls-ca-rotation", "--", "sh", "-ec", script, cwd=tmp_path)
    assert (result.returncode == 0) == passes
    assert ("unable to get local issuer certificate" in result.stderr) != passes
