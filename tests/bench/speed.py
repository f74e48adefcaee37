"""Request rates and start-up time, as ratios to nginx in the same run. See docs/speed.md."""

import base64
import contextlib
import json
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from real.differential.apiserver import free_ports, real_apiserver
from real.differential.client import ADMIN
from support.calls import FORM, create_group
from support.raceway import RACEWAY, Server

ROUNDS = 3
SECONDS = 2
STARTS = 40
SIZES = [10, 3000]
BINDINGS = "/apis/rbac.authorization.k8s.io/v1/namespaces/default/rolebindings"
JSON = {"Content-Type": "application/json"}
SCENARIO = "k8s: {users: [{name: reader, token: reader-token}]}"

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off; keepalive_requests 100000000;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:%d; return 200 '%s'; }
}
"""

# Cycles through requests that are built beforehand, so that wrk spends little on them.
CYCLE = """
local requests, sent = {}, 0
function init()
    for n = 0, %d - 1 do
        local function numbered(text) return text and (text:gsub("#", n)) end
        requests[n] = wrk.format("%s", numbered([[%s]]), {%s}, numbered(%s))
    end
end
function request() sent = sent + 1; return requests[sent %% (#requests + 1)] end
"""


def rate(folder, url, method, path, headers, body=None, count=1):
    """Requests a second, with # in the path and body running through `count` numbers."""
    table = ", ".join(f'["{name}"] = "{value}"' for name, value in headers.items())
    script = folder / "cycle.lua"
    script.write_text(CYCLE % (count, method, path, table, f"[==[{body}]==]" if body else "nil"))
    command = ["wrk", "-t1", "-c32", f"-d{SECONDS}s", "-s", script, url]
    output = subprocess.check_output(command, text=True)
    assert "Non-2xx" not in output, output
    return float(re.search(r"Requests/sec:\s+(\S+)", output)[1])


@contextlib.contextmanager
def running(command, port):
    """Yields the seconds from starting the program to its first answer."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while True:
            assert process.poll() is None, f"{command[0]} did not start"
            with (
                contextlib.suppress(OSError),
                socket.create_connection(("127.0.0.1", port)) as peer,
            ):
                peer.sendall(b"GET /version HTTP/1.0\r\n\r\n")
                if peer.recv(1):
                    break
        yield time.perf_counter() - began
    finally:
        process.terminate()
        process.wait()


def nginx(folder, port):
    (folder / "nginx.conf").write_text(NGINX % (port, "x" * 600))
    return running(["nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"], port)


def measure_start(folder):
    times = {"nginx": [], "raceway": []}
    for port in free_ports(STARTS):
        with nginx(folder, port) as seconds:
            times["nginx"].append(seconds)
        with running([RACEWAY, "serve", "--port", str(port)], port) as seconds:
            times["raceway"].append(seconds)
    theirs, ours = (statistics.median(each) * 1000 for each in times.values())
    print(
        f"Start to first answer: {ours:.1f} ms, {ours / theirs:.2f} times nginx's {theirs:.1f} ms\n"
    )


def grants(count):
    """Bindings for other users, and last the one that lets `reader` read them."""
    rule = {"apiGroups": ["*"], "resources": ["rolebindings"], "verbs": ["get"]}
    yield BINDINGS.replace("rolebindings", "roles"), {"metadata": {"name": "r"}, "rules": [rule]}
    for number in range(count):
        user = "reader" if number == count - 1 else f"user-{number}"
        subjects = [{"kind": "User", "name": user}]
        role = {"kind": "Role", "name": "r"}
        yield BINDINGS, {"metadata": {"name": f"b{number}"}, "roleRef": role, "subjects": subjects}


def broker_headers(server):
    login = base64.b64encode(f"{server.env['OSB_USERNAME']}:{server.env['OSB_PASSWORD']}".encode())
    return {"X-Broker-API-Version": "2.17", "Authorization": f"Basic {login.decode()}"}


def fill(server, count):
    broker = broker_headers(server)
    service = json.loads(server.request("GET", "/v2/catalog", None, broker)[1])["services"][0]
    instance = {"service_id": service["id"], "plan_id": service["plans"][0]["id"]}
    instance = json.dumps({**instance, "organization_guid": "o", "space_guid": "s"})
    requests = [("POST", path, json.dumps(body), JSON) for path, body in grants(count)]
    for number in range(count):
        requests.append(("POST", "/", create_group(f"g{number}"), {"Content-Type": FORM}))
        requests.append(("PUT", f"/v2/service_instances/i{number}", instance, {**broker, **JSON}))
    for request in requests:
        status, text = server.request(*request)
        assert status < 300, text


def workloads(server, count):
    """Name to the arguments of rate()."""
    plain, tls = server.url, server.env["RACEWAY_HTTPS_URL"]
    form, reader = {"Content-Type": FORM}, {"Authorization": "Bearer reader-token"}
    describe = "Action=DescribeTargetGroups&Version=2015-12-01&Names.member.1=g#"
    patch = {"Content-Type": "application/merge-patch+json"}
    label = json.dumps({"metadata": {"labels": {"n": "#"}}})
    return {
        "ELB DescribeTargetGroups": (plain, "POST", "/", form, describe, count),
        "OSB fetch": (
            plain,
            "GET",
            "/v2/service_instances/i#",
            broker_headers(server),
            None,
            count,
        ),
        "Kubernetes get": (plain, "GET", f"{BINDINGS}/b#", {}, None, count),
        "Kubernetes get, TLS and RBAC": (tls, "GET", f"{BINDINGS}/b#", reader, None, count),
        "Kubernetes list of 10": (plain, "GET", f"{BINDINGS}?limit=10", {}),
        "Kubernetes patch": (plain, "PATCH", f"{BINDINGS}/b0", patch, label, 1000),
    }


def compare(folder, name, count, workload, nginx_url):
    pairs = [
        (rate(folder, *workload), rate(folder, nginx_url, "GET", "/#", {}, None, count))
        for _ in range(ROUNDS)
    ]
    ours = statistics.median(ours for ours, _ in pairs)
    ratio = statistics.median(ours / theirs for ours, theirs in pairs)
    print(f"| {name} | {count:,} | {ours:,.0f} | {ratio:.3f} |", flush=True)


def measure_apiserver(folder, nginx_url):
    reader = {"name": "reader", "token": "reader-token", "groups": []}
    with real_apiserver(folder, [ADMIN, reader], controllers=False) as client:
        for path, body in grants(SIZES[0]):
            client.must("POST", path, body)
        client.catch_up()
        token = {"Authorization": "Bearer reader-token"}
        workload = (
            f"https://127.0.0.1:{client.port}",
            "GET",
            f"{BINDINGS}/b#",
            token,
            None,
            SIZES[0],
        )
        compare(folder, "kube-apiserver's get, TLS and RBAC", SIZES[0], workload, nginx_url)


def main(wanted=""):
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path)
        measure_start(folder)
        (port,) = free_ports(1)
        nginx_url = f"http://127.0.0.1:{port}"
        print("| Request | Objects of each kind | A second | Ratio to nginx |\n|---|--:|--:|--:|")
        with nginx(folder, port):
            for count in SIZES:
                server = Server(folder, SCENARIO, [])
                try:
                    fill(server, count)
                    for name, workload in workloads(server, count).items():
                        if wanted in name:
                            compare(folder, name, count, workload, nginx_url)
                finally:
                    server.stop()
            if wanted in "kube-apiserver":
                measure_apiserver(folder, nginx_url)


if __name__ == "__main__":
    main(*sys.argv[1:])
