"""The guard lets a command connect only to Raceway, to its own servers and to allowed hosts.

Every address here belongs to the loopback interface of the tests' own network namespace.
"""

import contextlib
import json
import socket
import subprocess

import pytest
from support import real

# From the ranges that are set aside for examples.
OTHER, SECOND_OTHER = "192.0.2.7", "198.51.100.7"

CONNECT = """
import errno, socket, sys
for target in sys.argv[1:]:
    host, port = target.rsplit(":", 1)
    family = socket.AF_INET6 if "[" in host else socket.AF_INET
    code = socket.socket(family).connect_ex((host.strip("[]"), int(port)))
    print(errno.errorcode.get(code, "connected"))
"""

# Listens, and runs a command with the port in $PORT.
LISTEN = """
import os, socket, subprocess, sys
family = socket.AF_INET6 if ":" in sys.argv[1] else socket.AF_INET
server = socket.create_server((sys.argv[1], 0), family=family, dualstack_ipv6=sys.argv[1] == "::")
os.environ["PORT"] = str(server.getsockname()[1])
sys.exit(subprocess.call(["sh", "-c", sys.argv[2]]))
"""


@pytest.fixture(scope="module", autouse=True)
def _addresses():
    real.require_offline()
    for address in [OTHER, SECOND_OTHER]:
        subprocess.run(["ip", "address", "replace", address, "dev", "lo"], check=True)


@pytest.fixture(autouse=True)
def _scripts(user):
    (user.folder / "connect.py").write_text(CONNECT)
    (user.folder / "listen.py").write_text(LISTEN)


@contextlib.contextmanager
def listening(port=0):
    """A server on every address, which the command did not start."""
    with socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True) as server:
        server.setblocking(False)
        yield server


@pytest.fixture
def outside():
    with listening() as server:
        yield server


def port_of(server):
    return server.getsockname()[1]


def was_reached(server):
    with contextlib.suppress(BlockingIOError):
        server.accept()[0].close()
        return True
    return False


def connect(*targets):
    return f"python3 -S connect.py {' '.join(targets)}"


def test_a_server_that_the_command_did_not_start_is_refused_and_named(user, outside):
    hosts = ["127.0.0.1", "127.0.0.2", "[::1]", OTHER, "0.0.0.0", "[::]", "[::ffff:127.0.0.1]"]
    targets = [f"{host}:{port_of(outside)}" for host in hosts]
    result = user.guarded(connect(*targets), "--report", "out")
    assert result.stdout.split() == ["EACCES"] * len(targets)
    assert not was_reached(outside)
    assert f"pass --allow-host {targets[0]}\n" in result.stderr
    verdict = json.loads((user.folder / "out/verdict.json").read_text())
    assert verdict["hosts_refused"] == targets[:4]
    options = [f"--allow-host={target}" for target in verdict["hosts_refused"]]
    assert user.guarded(connect(*targets), *options).stdout.split() == ["connected"] * len(targets)


@pytest.mark.parametrize(
    ("option", "host", "reaches"),
    [
        ("--unguarded", "127.0.0.1", True),
        ("--allow-host=127.0.0.1", "127.0.0.1", True),
        ("--allow-host=localhost:{port}", "127.0.0.1", True),
        ("--allow-host=::1", "[::1]", True),
        ("--allow-host=*", OTHER, True),
        ("--allow-host=10.0.0.1, 192.0.2.0/29", OTHER, True),
        ("--allow-host=192.0.2.0/30", OTHER, False),
        ("--allow-host=127.0.0.1:1", "127.0.0.1", False),
        ("--allow-host=localhost", OTHER, False),
    ],
)
def test_what_an_option_allows(user, outside, option, host, reaches):
    port = port_of(outside)
    user.guarded(connect(f"{host}:{port}"), option.format(port=port))
    assert was_reached(outside) == reaches


def test_a_client_that_reads_no_port_in_no_proxy_reaches_an_allowed_host(user, outside):
    target = f"{OTHER}:{port_of(outside)}"
    user.guarded(f"curl -m 0.2 http://{target}", "--allow-host", target)
    assert was_reached(outside)


def test_a_site_s_name_opens_only_web_ports_of_public_addresses(user, outside):
    with listening(443):
        targets = [f"{SECOND_OTHER}:443", "127.0.0.1:443", f"{SECOND_OTHER}:{port_of(outside)}"]
        result = user.guarded(connect(*targets), "--allow-host", "site.invalid")
        assert result.stdout.split() == ["connected", "EACCES", "EACCES"]
        assert user.guarded(connect(targets[0]), "--allow-host", "localhost").stdout == "EACCES\n"


@pytest.mark.parametrize(
    ("bound", "hosts"),
    [
        ("127.0.0.1", ["127.0.0.1"]),
        ("0.0.0.0", ["127.0.0.1", OTHER]),
        ("::1", ["[::1]"]),
        ("::", ["127.0.0.1", "[::1]"]),
    ],
)
def test_the_command_reaches_its_own_servers(user, bound, hosts):
    client = connect(*(f"{host}:$PORT" for host in hosts))
    result = user.guarded(f"python3 -S listen.py {bound} '{client}'")
    assert result.stdout.split() == ["connected"] * len(hosts)


def test_the_same_holds_in_a_network_namespace_that_the_command_makes(user):
    client = connect("127.0.0.1:$PORT", "[::1]:$PORT", "127.0.0.1:9")
    (user.folder / "inner.sh").write_text(f"ip link set lo up; python3 listen.py :: '{client}'")
    result = user.guarded("unshare --map-root-user --net sh -e inner.sh")
    assert result.stdout.split() == ["connected", "connected", "ECONNREFUSED"], result.stderr


def test_its_own_port_on_one_address_does_not_open_another_address(user):
    with socket.create_server(("127.0.0.2", 0)) as server:
        port = port_of(server)
        own = f"import socket; s = socket.create_server(('127.0.0.1', {port}))"
        (user.folder / "connect.py").write_text(own + CONNECT)
        result = user.guarded(connect(f"127.0.0.1:{port}", f"127.0.0.2:{port}"))
    assert result.stdout.split() == ["connected", "EACCES"]


def test_a_port_with_no_server_is_closed_as_usual(user):
    result = user.guarded(connect("127.0.0.1:9"))
    assert result.stdout == "ECONNREFUSED\n"
    assert "--allow-host" not in result.stderr


def test_fast_open_is_no_way_around_and_udp_is_left_alone(user, outside):
    (user.folder / "other.py").write_text(f"""
from socket import *
socket(AF_INET, SOCK_DGRAM).connect(("127.0.0.1", {port_of(outside)}))
print("udp")
socket().sendto(b"x", MSG_FASTOPEN, ("127.0.0.1", {port_of(outside)}))
""")
    assert user.guarded("python3 -S other.py").stdout == "udp\n"
    assert not was_reached(outside)


def test_a_connection_needs_the_consent_of_every_run_around_it(user, outside):
    target = f"127.0.0.1:{port_of(outside)}"
    allow = f"--allow-host={target}"
    for outer, inner in [([], allow), ([allow], ""), ([allow], allow)]:
        script = f"raceway run {inner} -- {connect(target)} 2>inner.txt"
        result = user.guarded(script, *outer)
        assert was_reached(outside) == bool(outer and inner)
        assert (target in (user.folder / "inner.txt").read_text()) == (not inner)
        assert (target in result.stderr) == (not outer)


def test_an_inner_run_reaches_its_own_raceway_but_no_server_of_the_outer_command(user):
    client = connect("${RACEWAY_URL#http://}", "127.0.0.1:$PORT")
    (user.folder / "client.sh").write_text(client)
    result = user.guarded("python3 -S listen.py 127.0.0.1 'raceway run -- sh client.sh'")
    assert result.stdout.split() == ["connected", "EACCES"]


def test_an_allowed_host_may_not_be_the_backend_of_a_module_however_deep(user, outside):
    module = user.folder / "a/b/c/d/e"
    module.mkdir(parents=True)
    (module / "main.tf").write_text('terraform {\n cloud {\n hostname = "localhost"\n }\n}')
    script = f"cd {module}; python3 -S {user.folder}/connect.py 127.0.0.1:{port_of(outside)}"
    result = user.guarded(script, "--allow-host", "localhost")
    assert not was_reached(outside)
    assert "would use a real workspace" in result.stderr
    assert result.returncode == 125


def test_of_unix_sockets_only_a_database_that_the_command_did_not_start_is_refused(user):
    (user.folder / "unix.py").write_text("""
from socket import *
own = socket(AF_UNIX)
own.bind(".s.PGSQL.1")
own.listen()
names = [".s.PGSQL.1", "agent", ".s.PGSQL.2", "consul.sock"]
print(*(socket(AF_UNIX).connect_ex(name) for name in names))
""")
    script = "python3 -S unix.py; rm .s.PGSQL.1"
    with contextlib.ExitStack() as stack:
        for name in ["agent", ".s.PGSQL.2", "consul.sock"]:
            server = stack.enter_context(socket.socket(socket.AF_UNIX))
            server.bind(str(user.folder / name))
            server.listen()
        result = user.guarded(script)
        assert result.stdout == "0 0 13 13\n"
        assert "--allow-host 127.0.0.1:2" in result.stderr
        assert user.guarded(script, "--allow-host", "127.0.0.1:2").stdout == "0 0 0 13\n"


def test_raceway_calls_no_webhook_that_the_command_could_not_reach(user, outside):
    target = f"127.0.0.1:{port_of(outside)}"
    (user.folder / "hook.yaml").write_text(f"""
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {{name: a}}
webhooks:
  - name: a.example.test
    clientConfig: {{url: "https://{target}/"}}
    rules: [{{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}}]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 1
""")
    create = """curl --json '{"metadata": {"name": "a"}}' $RACEWAY_URL/api/v1/namespaces"""
    assert f"--allow-host {target}" in user.guarded(create, "--apply", "hook.yaml").stderr
    assert not was_reached(outside)
    user.guarded(create, "--apply", "hook.yaml", "--allow-host", target)
    assert was_reached(outside)
