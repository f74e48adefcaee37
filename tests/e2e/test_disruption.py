"""Clients that leave, fresh starts and a lack of descriptors cost only the requests concerned."""

import json
import resource
import socket
import struct

import pytest
from support.calls import create_group, on_the_wire
from support.process import descriptors, is_at_rest, wait_until
from support.wire import HEALTH, Wire

MAPS = "/api/v1/namespaces/default/configmaps"
SCENARIO = """
faults:
  - {match: elbv2.CreateTargetGroup, object: before*, hold: {until: {signal: go}}}
  - {match: elbv2.CreateTargetGroup, object: after*, hold: {at: after, until: {signal: go}}}
  - {match: k8s.configmaps.create, object: default/late, lag: {until: {signal: go}}}
"""
EACH = 5


def create_map(server, name):
    body = json.dumps({"metadata": {"name": name}})
    assert server.request("POST", MAPS, body)[0] == 201


def connect(server, tls):
    return Wire(server).start_tls("localhost") if tls else Wire(server)


def watching(server, tls=False):
    head = "Host: localhost\r\nAuthorization: Bearer admin-token"
    request = f"GET {MAPS}?watch=1 HTTP/1.1\r\n{head}\r\n\r\n"
    wire = connect(server, tls).send(request.encode())
    assert wire.head()[0] == "HTTP/1.1 200 OK"
    return wire


def watched_until(wire, name):
    return any(f'"name":"{name}"'.encode() in line for line in wire.file)


def in_flight(server, tls):
    """Connections that are held before and after their effect, and watches that wait at a lag."""
    wires = [watching(server, tls) for _ in range(EACH)]
    create_map(server, "late")
    for name in [f"{stage}{i}" for stage in ["before", "after"] for i in range(EACH)]:
        wires.append(connect(server, tls).send(on_the_wire(create_group(name))))
    wait_until(lambda: server.verdict()["parked"] == 2 * EACH)
    return wires


def groups(server):
    return len(server.state().get("elbv2.targetgroups@us-east-1", {}))


@pytest.mark.parametrize("tls", [False, True], ids=["plain", "tls"])
@pytest.mark.parametrize("abruptly", [False, True], ids=["close", "reset"])
def test_clients_leave_while_held_lagged_or_watching(serve, tls, abruptly):
    server = serve(SCENARIO)
    at_first = descriptors(server)
    staying = watching(server)
    wires = in_flight(server, tls)
    wires.append(connect(server, tls).send(on_the_wire(create_group("half"))[:-5]))
    for wire in wires:
        wire.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", abruptly, 0))
        wire.close()
    wait_until(lambda: descriptors(server) == at_first + 1)
    assert is_at_rest(server)

    server.control("POST", "signals/go")
    assert watched_until(staying, "late")
    assert server.verdict()["parked"] == 0
    assert groups(server) == 2 * EACH
    assert [line["lost"] for line in server.journal(call="elbv2.*")] == [True] * 2 * EACH


@pytest.mark.parametrize(
    "order", [("POST", "reset"), ("PUT", "scenario", "{}")], ids=["reset", "scenario"]
)
def test_a_fresh_start_ends_only_what_waits(serve, order):
    server = serve(SCENARIO)
    at_first = descriptors(server)
    idle = connect(server, tls=True)
    request = on_the_wire(create_group("half"))
    midway = Wire(server).send(request[:-5])
    wires = in_flight(server, tls=False)

    server.control(*order)
    for wire in wires:
        with pytest.raises(ConnectionResetError):
            wire.file.read()
    wait_until(lambda: descriptors(server) == at_first + 2)
    assert idle.send(HEALTH).response()[0] == 200
    assert midway.send(request[-5:]).response()[0] == 200
    assert (groups(server), server.verdict()["parked"]) == (1, 0)
    watch = watching(server)
    create_map(server, "new")
    assert watched_until(watch, "new")


def test_a_bad_scenario_disturbs_nothing(serve):
    server = serve(SCENARIO)
    wires = in_flight(server, tls=False)
    assert server.request("PUT", "/_raceway/scenario", "fault: []")[0] == 400
    server.control("POST", "signals/go")
    assert all(watched_until(wire, "late") for wire in wires[:EACH])
    assert [wire.response()[0] for wire in wires[EACH:]] == [200] * 2 * EACH


def test_out_of_descriptors_new_connections_wait_and_old_ones_work(serve):
    """The cap falls while it runs, so that its own limit on connections cannot come first."""
    server = serve()
    most = descriptors(server) + 10
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (most, most))
    wires = [Wire(server).send(HEALTH) for _ in range(30)]
    assert [wire.response()[0] for wire in wires[:10]] == [200] * 10
    assert is_at_rest(server)
    assert wires[0].send(HEALTH).response()[0] == 200

    for served, waiting in zip(wires[:20], wires[10:], strict=True):
        served.close()
        assert waiting.response()[0] == 200
    for wire in wires:
        wire.close()
    wait_until(lambda: descriptors(server) == most - 10)
