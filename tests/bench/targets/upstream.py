"""Raceway as a proxy: in front of moto, a constant reply, and its own broker."""

import contextlib
import os
import statistics
import time

from bench.common import new_folder, serving
from bench.targets import calls, peers
from bench.targets.wrk import CLIENT_CORE, Load, on_server_core
from real.differential.apiserver import free_ports
from support.raceway import Server, raceway

PROXY = """
    upstream constant { server 127.0.0.1:%d; keepalive 32; keepalive_requests 100000000; }
    server {
        listen 127.0.0.1:%d;
        proxy_http_version 1.1; proxy_set_header Connection "";
        location / { proxy_pass http://constant; }
    }
"""


@contextlib.contextmanager
def forwarding_to(url):
    with new_folder() as folder:
        server = Server(folder, "", ["--upstream", f"aws={url}"])
        try:
            yield server.url
        finally:
            server.stop()


@contextlib.contextmanager
def nginx_serving(port, servers):
    with new_folder() as folder, peers.running(peers.nginx_command(folder, port, servers), port):
        yield f"http://127.0.0.1:{port}"


@contextlib.contextmanager
def before_a_constant():
    """The constant comes from wrk's core, so that each proxy has the server's core to itself."""
    origin, proxy = free_ports(2)
    with contextlib.ExitStack() as stack:
        with on_server_core(CLIENT_CORE):
            url = stack.enter_context(nginx_serving(origin, None))
        urls = {
            "nginx proxy": stack.enter_context(nginx_serving(proxy, PROXY % (origin, proxy))),
            "forwarded constant": stack.enter_context(forwarding_to(url)),
        }
        yield {name: Load(each, calls.GROUP_READ) for name, each in urls.items()}


@contextlib.contextmanager
def with_moto():
    with peers.moto() as loads, forwarding_to(loads["moto read"].url) as url:
        yield loads | {"forwarded moto read": loads["moto read"]._replace(url=url)}


def time_check_broker(rounds):
    """Wall time, which includes the broker's."""
    times = []
    with serving() as broker:
        login = os.environ | {name: broker.env[name] for name in ("OSB_USERNAME", "OSB_PASSWORD")}
        for _ in range(rounds):
            began = time.perf_counter()
            raceway("check-broker", broker.url, "--plan", "sync", env=login).check_returncode()
            times.append((time.perf_counter() - began) * 1000)
    return {"check-broker": statistics.median(times)}
