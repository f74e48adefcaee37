"""`run --fast-forward`: the client does what it would have done in real time.

A wait that is not skipped runs into the timeout of the run. Upper bounds are on the client's clock,
and are minutes wide.
"""

import contextlib
import ctypes
import fcntl
import json
import os
import socket
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
from support.calls import WHO_AM_I, curl
from support.raceway import RACEWAY, raceway, repeats
from support.upstream import signed, stub

PROGRAMS = Path(__file__).parent / "fast_forward"
PYTHON = (sys.executable, "-B")
FAST = ("run", "--fast-forward", "--timeout", "2m")
HOUR = 3600
PRELUDE = f"""
import os, select, signal, socket, struct, subprocess, sys, threading, time
sys.path.insert(0, "{PROGRAMS}")
from ways import *
"""


def output(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def program(code):
    return (*PYTHON, "-c", PRELUDE + textwrap.dedent(code))


def holds(code, *options):
    """The code's own assertions hold."""
    return output(raceway(*FAST, *options, "--", *program(code)))


def all_ways(options, *arguments):
    done = raceway(*options, "--", *PYTHON, PROGRAMS / "all_ways.py", *arguments)
    return json.loads(output(done))


@pytest.mark.parametrize("arguments", [[HOUR], [0.05, "busy"]])
def test_every_way_to_wait_ends_as_the_kernel_ends_it(arguments):
    real, fast = all_ways(["run"], 0.02), all_ways(FAST, *arguments)
    assert fast.keys() == real.keys()
    for name, outcome in fast.items():
        assert outcome["result"] == real[name]["result"], name
        assert arguments[0] <= outcome["seconds"] < arguments[0] + 300, name


@pytest.mark.parametrize("seed", range(repeats(6)))
def test_a_random_program_has_its_events_in_the_same_order(seed):
    def events(options, step_seconds):
        command = (*PYTHON, PROGRAMS / "random_program.py", seed, step_seconds)
        return [int(line) for line in output(raceway(*options, "--", *command)).split()]

    fast = events(FAST, 600)
    assert len(fast) >= 16 and fast == list(range(1, len(fast) + 1))
    # In real time, a busy machine can only be outweighed by longer steps.
    assert any(events(["run"], seconds) == fast for seconds in [0.02, 0.1, 0.5, 2])


CHECKS = {
    "every clock jumps, except those of CPU time": """
        def clocks():
            stamp, direct = memory("qq", 0, 0), memory("qq", 0, 0)
            libc.gettimeofday(stamp, None), call(228, time.CLOCK_MONOTONIC, direct)
            old = memory("qq", 0, 0)
            call(96, old, 0)
            firsts = [struct.unpack_from("q", each)[0] for each in (stamp, direct, old)]
            dated = int(subprocess.check_output(["date", "+%s"]))
            named = [time.clock_gettime(clock) for clock in (0, 1, 4, 5, 6, 7, 11)]
            return [*firsts, *named, libc.time(None), call(201, 0), dated]
        before = clocks()
        time.sleep(3600)
        assert all(3598 < late - early < 3900 for early, late in zip(before, clocks()))
        assert time.process_time() < 300 and time.thread_time() < 300
    """,
    "work is never skipped": """
        threading.Thread(target=lambda: (time.sleep(3600), os._exit(1)), daemon=True).start()
        subprocess.run("head -c 100M /dev/zero | cksum", shell=True)
        while time.thread_time() < 0.2:
            pass
        os._exit(0)
    """,
    "a signal leaves the right remainder": """
        signal.signal(signal.SIGUSR1, lambda *_: None)
        for number, arguments in [(35, lambda left: (timespec(9000), left)),
                                  (270, lambda left: (0, 0, 0, 0, left, 0))]:
            sender = subprocess.Popen(f"sleep 3000; kill -USR1 {os.getpid()}", shell=True)
            left = timespec(9000)
            assert call(number, *arguments(left)) == "EINTR"
            assert 5700 < struct.unpack_from("q", left)[0] < 6300
            sender.wait()
    """,
    "select reports the time left after a success": """
        sender = subprocess.Popen("sleep 3000; echo", shell=True, stdout=subprocess.PIPE)
        readable, left = memory("Q", 1 << sender.stdout.fileno()), timespec(9000)
        assert call(270, 64, readable, 0, 0, left, 0) == 1
        assert 5700 < struct.unpack_from("q", left)[0] < 6300
    """,
    "a timerfd counts what was not read, in a child too": """
        timer, setting = call(283, time.CLOCK_MONOTONIC, 0), timer_setting(0)
        call(286, timer, 0, timer_setting(1000, 1000), 0)
        time.sleep(3500)
        call(287, timer, setting)
        interval, _, left, _ = struct.unpack_from("qqqq", setting)
        assert interval == 1000 and 200 < left <= 500
        if os.fork() == 0:
            os._exit(struct.unpack("Q", os.read(timer, 8))[0])
        assert os.waitstatus_to_exitcode(os.wait()[1]) == 3
    """,
    "an alarm outlasts exec, and a child has none": """
        child = subprocess.run(["sleep", "9000"], preexec_fn=lambda: (
            signal.pthread_sigmask(signal.SIG_SETMASK, []), signal.alarm(3000)))
        assert child.returncode == -signal.SIGALRM
        signal.alarm(9000)
        time.sleep(3000)
        if os.fork() == 0:
            os._exit(min(signal.alarm(0), 1))
        assert os.wait()[1] == 0 and 5700 < signal.alarm(0) <= 6000
    """,
    "data that TCP holds back arrives before a timeout": """
        listener = socket.create_server(("127.0.0.1", 0))
        client = socket.create_connection(listener.getsockname(), timeout=600)
        server, _ = listener.accept()
        def answer():
            while server.recv(1):
                server.send(b"a"), server.send(b"b")
        threading.Thread(target=answer, daemon=True).start()
        for _ in range(5):
            client.send(b"?")
            assert client.recv(1) + client.recv(1) == b"ab"
    """,
    "data that TCP holds back after a jump reaches a process that has not run since": """
        listener = socket.create_server(("127.0.0.1", 0))
        client = socket.create_connection(listener.getsockname(), timeout=600)
        if os.fork() == 0:
            server, _ = listener.accept()
            while server.recv(1):
                server.send(b"a"), time.sleep(10), server.send(b"b"), time.sleep(3600)
        for _ in range(5):
            client.send(b"?")
            assert client.recv(1) + client.recv(1) == b"ab"
            time.sleep(3600)
    """,
    "a sleep that ends by itself leaves its remainder alone": """
        length, began = timespec(3000), time.monotonic()
        assert call(35, length, length) == call(230, time.CLOCK_MONOTONIC, 0, length, length) == 0
        assert length.raw == timespec(3000).raw and time.monotonic() - began >= 6000
    """,
    "a wait that a handler has ended starts anew": """
        signal.signal(signal.SIGCONT, lambda *_: None)
        me, events, epoll = os.getpid(), memory("qq", 0, 0), select.epoll()
        subprocess.Popen(f"sleep 3000; kill -STOP {me}; "
                         f"until grep -q 'State:.*stop' /proc/{me}/status; do :; done; "
                         f"kill -CONT {me}", shell=True)
        def wait():
            return call(232, epoll.fileno(), events, 1, 9000_000, 0, 0)
        assert wait() == "EINTR"
        began = time.monotonic()
        assert wait() == 0 and time.monotonic() - began >= 9000
    """,
    "a socket has the timeout of its listener": """
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("qq", 3000, 0))
        client = socket.create_connection(listener.getsockname())
        threading.Thread(target=lambda: (time.sleep(9000), os._exit(1)), daemon=True).start()
        server, _ = listener.accept()
        assert call(0, server.fileno(), memory("q", 0), 1) == "EAGAIN"
        assert call(43, listener.fileno(), 0, 0) == "EAGAIN"
    """,
    "a listener of the command's that never accepts is not waited for": """
        listener = socket.create_server(("127.0.0.1", 0))
        client = socket.create_connection(listener.getsockname())
        assert select.select([client], [], [], 3600)[0] == []
    """,
    "a stopped process holds nothing up once it goes on": """
        child = subprocess.Popen(["sleep", "3600"])
        time.sleep(60)
        child.send_signal(signal.SIGSTOP)
        assert os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1])
        child.send_signal(signal.SIGCONT)
        assert child.wait() == 0
    """,
    "any thread may execute a program": """
        threading.Thread(target=os.execlp, args=["sleep", "sleep", "3600"]).start()
        time.sleep(9000)
        sys.exit(1)
    """,
    "the first thread may end before the others": """
        threading.Thread(target=lambda: (time.sleep(3600), os._exit(0))).start()
        call(60, 1)
    """,
    "the deadline of a killed process is not jumped to": """
        began = time.monotonic()
        for _ in range(20):
            # Closing a watch makes the kernel wait while the process exits.
            watch = libc.inotify_init()
            libc.inotify_add_watch(watch, b"/", 0x400)
            child = subprocess.Popen(["sleep", "90000"], pass_fds=[watch])
            os.close(watch)
            time.sleep(1)
            child.kill(), child.wait()
        assert time.monotonic() - began < 3600
    """,
}


@pytest.mark.parametrize("name", CHECKS)
def test_that(name):
    holds(CHECKS[name])


def test_the_scenario_and_the_verdict_follow_the_clock(tmp_path):
    (tmp_path / "s.yaml").write_text("""
        faults:
          - {match: sts.GetCallerIdentity, hold: {for: 10m}}
          - {match: sts.GetCallerIdentity, skip: 1, hold: {until: {signal: never, limit: 20m}}}
    """)
    script = f"sleep 300; {curl(WHO_AM_I)}; {curl(WHO_AM_I)}; date +%s"
    began = time.time()
    done = raceway(*FAST, "s.yaml", "--report", "out", "--", "sh", "-ec", script, cwd=tmp_path)
    assert 2099 <= int(done.stdout) - began < 2400
    assert "fast-forward: 35 min" in done.stderr and "its limit ran out" in done.stderr
    times = json.loads((tmp_path / "out" / "verdict.json").read_text())["fast_forward"]
    assert times["client_ms"] >= 2100_000 and times["wall_ms"] <= (time.time() - began) * 1000


def test_the_servers_own_limits_follow_the_clock():
    holds("""
        port = int(os.environ["RACEWAY_URL"].rsplit(":", 1)[1])
        client, began = socket.create_connection(("127.0.0.1", port), 9000), time.monotonic()
        client.send(b"GET /version HTTP/1.1\\r\\n")
        assert b" 408 " in client.recv(100) and 299 < time.monotonic() - began < 600
    """)


CERTIFICATE_STEPS = """
look() {
    curl -sS "$RACEWAY_HTTPS_URL/version" 2>&1 | grep -Eo 'major|not yet valid|expired' | head -1
}
cert() { curl -fsS -o /dev/null "$RACEWAY_URL/_raceway/cert" -d "{$*}"; }
reset() { curl -fsS -o /dev/null -X POST "$RACEWAY_URL/_raceway/reset"; }
"""
GOOD, EARLY, EXPIRED = "major", "not yet valid", "expired"


@pytest.mark.parametrize(
    ("leaf", "steps", "seen"),
    [
        ("valid", "sleep 364d; look; sleep 2d; look", [GOOD, EXPIRED]),
        ("not-yet-valid", "sleep 29d; look; sleep 2d; look", [EARLY, GOOD]),
        ("not-yet-valid", "sleep 31d; look; reset; look", [GOOD, EARLY]),
        ("not-yet-valid", "look; sleep 40d; cert leaf: not-yet-valid; look", [EARLY, EARLY]),
        ("valid", "look; sleep 400d; cert connections: drop; look", [GOOD, EXPIRED]),
        ("valid", "look; sleep 400d; cert leaf: valid; look", [GOOD, GOOD]),
        ("valid", "sleep 400d; cert issuer: second, intermediate: valid; look", [GOOD]),
        ("valid", "cert issuer: second; look; sleep 9d; cert issuer: second; look", [GOOD, GOOD]),
    ],
)
def test_a_certificate_ages_by_the_clients_clock_from_when_it_is_chosen(
    tmp_path, leaf, steps, seen
):
    """The second run starts from the real date again."""
    (tmp_path / "s.yaml").write_text(f"tls: {{leaf: {leaf}}}")
    command = ("sh", "-ec", CERTIFICATE_STEPS + steps)
    done = raceway(*FAST, "s.yaml", "--repeat", 2, "--", *command, cwd=tmp_path)
    assert output(done).splitlines() == seen * 2


def test_a_client_certificate_expires_on_an_open_connection(tmp_path):
    holds(f"""
        import base64, http.client, json, ssl
        os.chdir("{tmp_path}")
        port = int(os.environ["RACEWAY_URL"].rsplit(":", 1)[1])
        def send(connection, method, path, body=None):
            connection.request(method, path, body and json.dumps(body),
                               dict([("Content-Type", "application/json")]))
            answer = connection.getresponse()
            return answer.status, json.load(answer)
        time.sleep(40 * 86400)
        request = subprocess.check_output(
            "openssl req -newkey ed25519 -nodes -keyout key -subj /CN=ann", shell=True)
        admin = http.client.HTTPConnection("127.0.0.1", port)
        path = "/apis/certificates.k8s.io/v1/certificatesigningrequests"
        spec = dict(request=base64.b64encode(request).decode(), usages=["client auth"],
                    signerName="kubernetes.io/kube-apiserver-client", expirationSeconds=600)
        _, made = send(admin, "POST", path, dict(metadata=dict(name="a"), spec=spec))
        made["status"] = dict(conditions=[dict(type="Approved", status="True")])
        send(admin, "PUT", path + "/a/approval", made)
        time.sleep(1)
        _, signed = send(admin, "GET", path + "/a")
        with open("cert", "wb") as file:
            file.write(base64.b64decode(signed["status"]["certificate"]))
        context = ssl.create_default_context()
        context.load_cert_chain("cert", "key")
        ann, statuses = http.client.HTTPSConnection("127.0.0.1", port, context=context), []
        for _ in range(4):
            statuses.append(send(ann, "GET", "/api")[0])
            time.sleep(250)
        assert statuses == [200, 200, 200, 401], statuses
    """)


def test_a_webhook_certificate_is_judged_by_the_clients_clock(tmp_path):
    holds(f"""
        import json, pathlib, urllib.request
        sys.path.insert(0, "{PROGRAMS.parents[1]}")
        from support.webhook_server import WebhookServer
        os.chdir("{tmp_path}")
        time.sleep(86400)
        subprocess.run("openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=a"
                       " -addext subjectAltName=IP:127.0.0.1", shell=True, check=True)
        def create(path, name, **fields):
            body = json.dumps(dict(fields, metadata=dict(name=name))).encode()
            headers = dict([("Content-Type", "application/json")])
            url = os.environ["RACEWAY_URL"] + path
            urllib.request.urlopen(urllib.request.Request(url, body, headers))
        server = WebhookServer(["cert", "key"], pathlib.Path("cert"))
        rule = dict.fromkeys(["apiGroups", "apiVersions", "operations", "resources"], ["*"])
        hook = dict(name="a.example.com", rules=[rule], sideEffects="None",
                    admissionReviewVersions=["v1"],
                    clientConfig=server.client_config("a", lambda _: dict(allowed=True)))
        create("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", "a",
               webhooks=[hook])
        create("/api/v1/namespaces/default/configmaps", "a")
        assert server.asked
    """)


def test_the_timeout_is_wall_time():
    assert raceway("run", "--fast-forward", "--timeout=1m", "--", "sleep", HOUR).returncode == 0
    done = raceway("run", "--fast-forward", "--timeout=200ms", "--", "sleep", "infinity")
    assert done.returncode == 124


def test_what_the_command_leaves_running_gets_no_more_time():
    script = "(sleep 3600; echo late) & sleep 60"
    assert output(raceway(*FAST, "--repeat", 10, "--", "sh", "-c", script)) == ""


# The program gives up after an hour. `source` is a descriptor that leads outside.
GIVES_UP = """
    threading.Thread(target=lambda: (time.sleep(3600), os._exit(1)), daemon=True).start()
    source = {}
    print("waiting", flush=True)
    {}
    time.sleep(600)
"""
WAITS = {
    "read": "os.read(source, 1)",
    "select": "select.select([source], [], [])",
    "poll": "each = select.poll(); each.register(source, select.POLLIN); each.poll()",
    "epoll": "each = select.epoll(); each.register(source, select.EPOLLIN); each.poll()",
}


@contextlib.contextmanager
def waiting_for(source, wait, *options, stdin=subprocess.DEVNULL, real_seconds=0.1):
    """The block answers, after a pause in which a jump would have come."""
    command = [RACEWAY, *FAST, *options, "--", *program(GIVES_UP.format(source, wait))]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, stdin=stdin, text=True, **pipes) as process:
        assert process.stdout.readline() == "waiting\n"
        time.sleep(real_seconds)
        yield process
        process.said = process.communicate(timeout=300)[1]
        assert process.returncode == 0, process.said


@pytest.mark.parametrize("wait", WAITS)
def test_an_answer_on_standard_input_is_awaited(wait):
    with waiting_for("0", WAITS[wait], stdin=subprocess.PIPE) as process:
        process.stdin.write("x")


def test_a_person_at_the_terminal_is_awaited_and_the_verdict_says_so():
    keyboard, terminal = os.openpty()
    with waiting_for("0", WAITS["read"], stdin=terminal, real_seconds=2) as process:
        os.write(keyboard, b"yes\n")
    assert "could not be skipped, because python3 waited for a terminal" in process.said


@pytest.mark.parametrize("accepted_first", [False, True])
@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_a_server_outside_the_command_is_awaited(tmp_path, family, accepted_first):
    place = ("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path / "socket")
    with socket.create_server(place, family=getattr(socket, family)) as listener:
        address = listener.getsockname()
        source = f"socket.socket(socket.{family}); source.connect({address!r})"
        allowed = ["--allow-host", f"127.0.0.1:{address[1]}"] if family == "AF_INET" else []
        with waiting_for(source, f"{WAITS['epoll']}; source.close()", *allowed):
            peer, _ = listener.accept()
            time.sleep(0.1 * accepted_first)
            peer.close()


def test_a_lock_that_is_held_outside_is_awaited(tmp_path):
    with (tmp_path / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with waiting_for(f"open('{lock.name}')", "libc.flock(source.fileno(), 2)"):
            fcntl.flock(lock, fcntl.LOCK_UN)


def test_a_slow_reader_of_the_output_is_awaited():
    with waiting_for("1", "print('x' * 1000000, flush=True)"):
        pass


def test_an_upstream_is_awaited():
    def answer(*_):
        time.sleep(0.2)
        return 200, {}, b"<GetRoleResponse/>"

    header = "Authorization: " + signed("iam")["Authorization"]
    script = 'curl -sS -m 60 -H "$0" -d Action=GetRole "$AWS_ENDPOINT_URL"'
    with stub(answer) as url:
        done = raceway(*FAST, "--upstream", f"aws={url}", "--", "sh", "-c", script, header)
    assert "GetRoleResponse" in output(done)


def test_input_that_nobody_reads_holds_nothing_up():
    with subprocess.Popen(
        [RACEWAY, *FAST, "--", "sleep", "3600"], stdin=subprocess.PIPE
    ) as process:
        assert process.wait(timeout=300) == 0


def test_it_needs_no_privilege(user):
    done = user.guarded("timeout 3600 sleep 9000; echo $?", *FAST[1:])
    assert output(done) == "124\n"


@pytest.mark.parametrize("inner", [[], ["--fast-forward"]])
def test_a_run_inside_a_run_shares_the_clock(tmp_path, inner):
    (tmp_path / "s.yaml").write_text("faults: [{match: sts.GetCallerIdentity, hold: {for: 1h}}]")
    command = ["env", "ASAN_OPTIONS=detect_leaks=0", RACEWAY, "run", "s.yaml", *inner, "--"]
    done = raceway(*FAST, "--", *command, "sh", "-c", curl(WHO_AM_I), cwd=tmp_path)
    assert done.returncode == 0 and "fast-forward: 1 h" in done.stderr


@pytest.mark.parametrize("code", ["call(101, 0, 0, 0, 0)", "call(56, 0x800000, 0, 0, 0, 0)"])
def test_a_command_that_traces_is_explained(code):
    done = raceway(*FAST, "--", *program(code))
    assert done.returncode == 125
    assert "cannot fast-forward: python3 traces processes itself" in done.stderr


def test_a_system_that_forbids_tracing_is_explained():
    def forbid_ptrace():
        seccomp = ctypes.CDLL("libseccomp.so.2")
        seccomp.seccomp_init.restype = ctypes.c_void_p
        rules = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))
        assert seccomp.seccomp_rule_add(rules, 0x50001, 101, 0) == seccomp.seccomp_load(rules) == 0

    quiet = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
    done = raceway(*FAST, "--", "echo", "ran", preexec_fn=forbid_ptrace, env=quiet)
    assert (done.returncode, done.stdout) == (125, "")
    assert "cannot fast-forward: this process may not trace others" in done.stderr
