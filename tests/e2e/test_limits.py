"""The limits that follow from the process's own caps. tests/unit/net has the others."""

import collections
import json
import resource

import pytest
import support.raceway
from support.process import descriptors, is_at_rest, wait_until
from support.raceway import BUILD, RACEWAY
from support.wire import HEALTH, Wire

MAPS = "/api/v1/namespaces/default/configmaps"
BROKER = {"X-Broker-API-Version": "2.17", "Authorization": "Basic cGxhdGZvcm06cmFjZXdheQ=="}
IDS = "service_id=demo-service-id&plan_id=sync-plan-id"
MIB = 1 << 20


@pytest.fixture
def under(serve, tmp_path, monkeypatch):
    """Starts a server under the arguments of a ulimit command."""

    def start(cap, scenario=""):
        if "-v" in cap and "RACEWAY_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text():
            pytest.skip("AddressSanitizer reserves terabytes; the plain build runs this test")
        launcher = tmp_path / "capped"
        launcher.write_text(f'#!/bin/sh\nulimit {cap} && exec "{RACEWAY}" "$@"\n')
        launcher.chmod(0o755)
        monkeypatch.setattr(support.raceway, "RACEWAY", launcher)
        return serve(scenario)

    return start


@pytest.fixture
def small_server(under):
    return under(f"-v {256 << 10}")


@pytest.fixture(autouse=True, scope="module")
def _many_descriptors():
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def config_map(name, size):
    return json.dumps({"metadata": {"name": name}, "data": {"a": "x" * size}})


def test_connections_stop_short_of_the_cap_on_descriptors(under):
    server = under("-n 128")
    wires = [Wire(server).send(b"GET /api HTTP/1.1\r\nHost: localhost\r\n\r\n") for _ in range(80)]
    assert {wire.response()[0] for wire in wires} == {200}
    for wire in [
        Wire(server).send(b"GET /api HTTP/1.1\r\nHost: localhost\r\n\r\n") for _ in range(100)
    ]:
        status, text = wire.response()
        assert (status, json.loads(text)["reason"]) == (503, "ServiceUnavailable")
        wire.close()

    silent = [Wire(server) for _ in range(60)]
    assert is_at_rest(server)
    (server.dir / "kubeconfig").unlink()
    assert (
        wires[0].send(b"POST /_raceway/reset HTTP/1.1\r\nHost: localhost\r\n\r\n").response()[0]
        == 200
    )
    assert (server.dir / "kubeconfig").exists()
    for wire in silent + wires:
        wire.close()
    assert server.request("GET", "/api")[0] == 200


def test_five_thousand_connections_fit_in_little_memory(small_server):
    wires = [
        Wire(small_server).send(b"GET /api HTTP/1.1\r\nHost: localhost\r\n\r\n")
        for _ in range(5000)
    ]
    assert collections.Counter(wire.response()[0] for wire in wires) == {200: 5000}


def test_many_bodies_just_under_the_limit(small_server):
    head = f"Host: localhost\r\nContent-Length: {8 * MIB}"
    start = f"PUT /v2/service_instances/a HTTP/1.1\r\n{head}\r\n\r\n".encode()
    wires = [Wire(small_server).send(start + b"a" * (8 * MIB - 1)) for _ in range(40)]
    assert small_server.request("POST", MAPS, config_map("small", 100))[0] == 201
    answers = [wire.send(b"a").response() for wire in wires]
    refusals = [json.loads(text) for status, text in answers if status == 503]
    assert 30 <= len(refusals) < 40
    assert "too many large requests" in refusals[0]["description"]
    assert small_server.request("POST", MAPS, config_map("large", MIB // 2))[0] == 201


@pytest.mark.parametrize(
    ("method", "path", "headers", "start", "item", "end"),
    [
        ("PUT", "/v2/service_instances/a", BROKER, '{"parameters":{"a":[', "{},", "{}]}}"),
        ("POST", MAPS, {}, '{"metadata":{"ownerReferences":[', "{},", "{}]}}"),
        ("POST", MAPS, {"Content-Type": "application/yaml"}, "a:\n", "- :\n", ""),
        ("PUT", "/_raceway/scenario", {}, "given: [", "a,", "a]"),
    ],
    ids=["broker", "json", "yaml", "scenario"],
)
def test_a_body_of_many_tiny_values(small_server, method, path, headers, start, item, end):
    """The sizes close in on the largest that is let through, which is the one that could kill."""
    fits, refused = 0, 1_000_000
    for _ in range(7):
        count = (fits + refused) // 2
        status, text = small_server.request(method, path, start + item * count + end, headers)
        if status == 503:
            assert "too little memory" in text
            refused = count
        else:
            fits = count
    assert 0 < fits < refused < 1_000_000


def test_state_stops_growing_until_a_reset(under):
    server = under(f"-v {96 << 10}")
    for _ in range(2):
        stored = 0
        while (answer := server.request("POST", MAPS, config_map(f"m{stored}", MIB // 4)))[
            0
        ] == 201:
            stored += 1
        assert "too little memory" in json.loads(answer[1])["message"]
        assert stored > 30
        server.control("POST", "reset")


def test_refused_requests_leave_nothing_behind(under):
    """Each new name is remembered, so these fill the memory, and then would fill the reserve."""
    server = under(f"-v {64 << 10}")
    statuses = collections.Counter(
        server.request("DELETE", f"/v2/service_instances/{i:050000}?{IDS}", None, BROKER)[0]
        for i in range(1000)
    )
    assert set(statuses) == {410, 503}
    assert statuses[503] > 500


def test_clients_that_never_read(small_server):
    at_first = descriptors(small_server)
    watch = f"GET {MAPS}?watch=1 HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    wires = [Wire(small_server).send(watch) for _ in range(30)]
    for i in range(24):
        assert small_server.request("POST", MAPS, config_map(f"m{i}", MIB // 2))[0] == 201
    wires += [Wire(small_server).send(watch.replace(b"?watch=1", b"")) for _ in range(30)]
    assert Wire(small_server).send(HEALTH).response()[0] == 200
    wait_until(lambda: descriptors(small_server) < at_first + 10)
    for wire in wires:
        wire.close()
    assert len(json.loads(small_server.request("GET", MAPS)[1])["items"]) >= 24


def refusal_of(server, path):
    status, text = server.request("GET", path)
    assert status == 503
    return json.loads(text)


def test_a_list_or_the_state_that_does_not_fit_is_refused(under):
    server = under(f"-v {128 << 10}")
    for i in range(300):
        assert server.request("POST", MAPS, config_map(f"m{i}", 100_000))[0] == 201
    for query in ("", "?watch=1"):
        assert refusal_of(server, MAPS + query)["reason"] == "ServiceUnavailable"
    assert "memory limit" in refusal_of(server, "/_raceway/state")["error"]
    assert len(json.loads(server.request("GET", MAPS + "?limit=10")[1])["items"]) == 10


def test_small_patches_of_a_large_object_do_not_end_the_server(under):
    server = under(f"-v {64 << 10}")
    secrets = MAPS.replace("configmaps", "secrets")
    secret = {"metadata": {"name": "s"}, "data": {f"k{i}": "dg==" for i in range(5000)}}
    assert server.request("POST", secrets, json.dumps(secret))[0] == 201
    headers = {"Content-Type": "application/merge-patch+json"}
    statuses = {
        server.request("PATCH", secrets + "/s", json.dumps({"data": {f"n{i}": ""}}), headers)[0]
        for i in range(60)
    }
    assert 200 in statuses
    assert statuses <= {200, 503}


# For each version: its line in /proc/self/cgroup, its folder, the file with the limit, what that
# says for none, and the lines of memory.stat for memory in use and for the page cache.
CGROUPS = {
    "v1": ("4:memory:", "memory", "memory.limit_in_bytes", 2**63 - 4096, "total_rss", "cache"),
    "v2": ("0::", ".", "memory.max", "max", "anon", "file"),
}


@pytest.mark.parametrize("version", CGROUPS)
def test_the_limit_of_a_cgroup_counts(version, serve, tmp_path, monkeypatch):
    """Stand-in files play the cgroup, in a mount namespace of the server's own."""
    line, folder, limit_file, unlimited, used, cache = CGROUPS[version]
    pod = tmp_path / "cgroup" / folder / "pod"
    (pod / "job").mkdir(parents=True)
    (pod / "job" / limit_file).write_text(f"{unlimited}\n")
    (pod / limit_file).write_text(f"{256 * MIB}\n")
    (tmp_path / "membership").write_text(f"{line}/pod/job\n")

    def use(mebibytes):
        (pod / "memory.stat").write_text(f"{cache} {200 * MIB}\n{used} {mebibytes * MIB}\n")

    use(10)
    launcher = tmp_path / "in-cgroup"
    launcher.write_text(
        "#!/bin/sh\nexec unshare --map-root-user --mount sh -ec '"
        f"mount --bind {tmp_path}/cgroup /sys/fs/cgroup;"
        f"mount --bind {tmp_path}/membership /proc/$$/cgroup;"
        f'exec "$@"\' sh "{RACEWAY}" "$@"\n'
    )
    launcher.chmod(0o755)
    monkeypatch.setattr(support.raceway, "RACEWAY", launcher)
    server = serve()
    for i in range(16):
        assert server.request("POST", MAPS, config_map(f"m{i}", MIB // 2))[0] == 201
    assert server.request("GET", MAPS)[0] == 200

    use(210)
    assert refusal_of(server, MAPS)["reason"] == "ServiceUnavailable"
    assert server.request("GET", MAPS + "/m0")[0] == 200
    use(240)
    assert server.request("POST", MAPS, config_map("late", MIB // 2))[0] == 503
    use(10)
    assert server.request("POST", MAPS, config_map("late", MIB // 2))[0] == 201
