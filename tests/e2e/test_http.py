"""The one port, at the level of bytes."""

import os
import signal
import socket
import threading

import pytest
from support.calls import FORM, WHO_AM_I, create_group, on_the_wire
from support.wire import HEALTH, Wire

HOLD_UNTIL_GO = "faults: [{match: elbv2.CreateTargetGroup, hold: {until: {signal: go}}}]"


def test_pipelined_answers_keep_their_order_behind_a_held_one(serve):
    server = serve(HOLD_UNTIL_GO)
    wire = Wire(server).send(HEALTH + on_the_wire(create_group("a")) + on_the_wire(WHO_AM_I))
    assert '"ok"' in wire.response()[1]
    assert server.journal() == []
    server.control("POST", "signals/go")
    assert "<CreateTargetGroupResult>" in wire.response()[1]
    assert "<GetCallerIdentityResult>" in wire.response()[1]


@pytest.mark.parametrize("tls", [False, True])
def test_a_long_pipeline_loses_nothing(serve, tls):
    wire = Wire(serve())
    count = 300 if tls else 30000
    if tls:
        wire.start_tls("localhost").send(HEALTH * count)
    else:
        threading.Thread(target=wire.send, args=[HEALTH * count]).start()
    assert [wire.response()[0] for _ in range(count)] == [200] * count


def test_what_arrives_in_one_turn_keeps_its_order(serve):
    """The held call is lost only if the server sees its client leave before it sees the signal."""
    server = serve(HOLD_UNTIL_GO)
    leaver, signaller, *others = (Wire(server) for _ in range(20))
    leaver.send(HEALTH + on_the_wire(create_group("a"))).response()
    for wire in [signaller, *others]:
        wire.send(HEALTH).response()
    # This takes the last of those connections off the kernel's list of ready ones.
    server.control("GET", "health")
    server.process.send_signal(signal.SIGSTOP)
    os.waitpid(server.process.pid, os.WUNTRACED)
    try:
        for wire in others:
            wire.send(on_the_wire(WHO_AM_I))
        leaver.close()
        signaller.send(b"POST /_raceway/signals/go HTTP/1.1\r\nHost: localhost\r\n\r\n")
    finally:
        server.process.send_signal(signal.SIGCONT)
    assert [wire.response()[0] for wire in [signaller, *others]] == [200] * 19
    assert [line.get("lost", False) for line in server.journal()] == [False] * 18 + [True]


def test_a_chunked_body_after_100_continue(serve):
    wire = Wire(serve()).send(
        f"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: {FORM}\r\n"
        "Transfer-Encoding: chunked\r\nExpect: 100-continue\r\n\r\n".encode()
    )
    assert wire.head()[0] == "HTTP/1.1 100 Continue"
    for piece in [WHO_AM_I[:9], WHO_AM_I[9:], ""]:
        wire.send(f"{len(piece):x}\r\n{piece}\r\n".encode())
    assert "<GetCallerIdentityResult>" in wire.response()[1]


def test_head_has_no_body_and_http_1_0_closes(serve):
    wire = Wire(serve()).send(HEALTH.replace(b"GET", b"HEAD") + HEALTH.replace(b"1.1", b"1.0"))
    assert int(wire.head()[1]["Content-Length"]) > 0
    assert wire.response()[0] == 200
    assert wire.file.read() == b""


def test_a_client_that_has_stopped_sending_still_gets_its_answers(serve):
    wire = Wire(serve()).send(HEALTH * 2)
    wire.socket.shutdown(socket.SHUT_WR)
    assert [wire.response()[0], wire.response()[0], wire.file.read()] == [200, 200, b""]


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "raceway.example.test"])
def test_tls_on_the_same_port(serve, name):
    assert Wire(serve()).start_tls(name).send(HEALTH).response()[0] == 200


def test_connect_to_aws_is_answered_here(serve):
    host = "elasticloadbalancing.eu-west-1.amazonaws.com"
    wire = Wire(serve()).send(f"CONNECT {host}:443 HTTP/1.1\r\nHost: h\r\n\r\n".encode())
    assert wire.head()[0].startswith("HTTP/1.1 200")
    wire.start_tls(host).send(on_the_wire(create_group("a")).replace(b"localhost", host.encode()))
    assert "arn:aws:elasticloadbalancing:eu-west-1:" in wire.response()[1]


def test_connect_to_itself_is_answered_too(serve):
    server = serve()
    wire = Wire(server).send(
        f"CONNECT localhost:{server.port} HTTP/1.1\r\nHost: h\r\n\r\n".encode() + HEALTH
    )
    assert wire.head()[0].startswith("HTTP/1.1 200")
    assert wire.response()[0] == 200


@pytest.mark.parametrize("form", ["CONNECT {}", "GET http://{}/_raceway/health"])
def test_it_is_no_proxy_for_another_server(serve, form):
    server = serve()
    with socket.create_server(("127.0.0.1", 0)) as other:
        target = form.format(f"127.0.0.1:{other.getsockname()[1]}")
        status, text = (
            Wire(server).send(f"{target} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()).response()
        )
        assert status == 403
        assert "--allow-host 127.0.0.1" in text
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    assert server.verdict()["hosts_refused"] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (b"nonsense\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nHost: localhost\r\nA: " + b"a" * 70000 + b"\r\n\r\n", 431),
        (
            b"PUT /_raceway/scenario HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n"
            + b"#" * 9000000,
            413,
        ),
    ],
    ids=["syntax", "headers", "body"],
)
def test_bad_requests_are_refused_and_the_server_goes_on(serve, data, status):
    server = serve()
    wire = Wire(server).send(data)
    assert wire.response()[0] == status
    assert wire.file.read() == b""
    assert Wire(server).send(HEALTH).response()[0] == 200


def test_broken_tls_ends_only_its_connection(serve):
    server = serve()
    assert b"HTTP" not in Wire(server).send(b"\x16\x03\x01\x00\x05hello").file.read()
    assert Wire(server).start_tls("localhost").send(HEALTH).response()[0] == 200


@pytest.mark.parametrize(("point", "created"), [("before", False), ("after", True)])
def test_cut_resets_the_connection(serve, point, created):
    server = serve(f"faults: [{{match: elbv2.CreateTargetGroup, cut: {point}}}]")
    with pytest.raises(ConnectionResetError):
        Wire(server).send(on_the_wire(create_group("a"))).head()
    assert bool(server.verdict()["leftovers"]) == created


def test_cut_mid_body_sends_half(serve):
    server = serve("faults: [{match: sts.GetCallerIdentity, cut: mid-body}]")
    wire = Wire(server).send(on_the_wire(WHO_AM_I))
    length = int(wire.head()[1]["Content-Length"])
    assert len(wire.file.read(length // 2)) == length // 2
    with pytest.raises(ConnectionResetError):
        wire.file.read(1)


@pytest.mark.parametrize(
    ("point", "created", "begun"),
    [("before", False, False), ("after", True, False), ("mid-body", True, True)],
)
def test_cut_can_close_in_good_order(serve, point, created, begun):
    server = serve(
        f"faults: [{{match: elbv2.CreateTargetGroup, cut: {{at: {point}, how: close}}}}]"
    )
    received = Wire(server).send(on_the_wire(create_group("a"))).file.read()
    assert received.startswith(b"HTTP/1.1 200") == begun
    assert b"</CreateTargetGroupResponse>" not in received
    assert bool(server.verdict()["leftovers"]) == created


def holding(server):
    """A connection whose create is held: the answer before it shows that both have been read."""
    wire = Wire(server).send(HEALTH + on_the_wire(create_group("a")))
    wire.response()
    return wire


def test_a_held_request_takes_effect_after_its_client_has_left(serve):
    server = serve(HOLD_UNTIL_GO)
    wire = holding(server)
    wire.socket.shutdown(socket.SHUT_WR)
    assert wire.file.read() == b""
    server.control("POST", "signals/go")
    assert [(line["status"], line["lost"]) for line in server.journal()] == [(200, True)]


def test_a_reset_cuts_off_held_requests(serve):
    server = serve(HOLD_UNTIL_GO)
    wire = holding(server)
    server.control("POST", "reset")
    with pytest.raises(ConnectionResetError):
        wire.head()


def test_a_timer_wakes_the_server(serve):
    server = serve("faults: [{match: sts.GetCallerIdentity, hold: 50ms}]")
    assert Wire(server).send(on_the_wire(WHO_AM_I)).response()[0] == 200
    assert server.journal()[0]["at_ms"] >= 50
