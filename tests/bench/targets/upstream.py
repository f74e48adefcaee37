"""Raceway as a proxy: in front of moto, a constant reply, and its own broker."""

import contextlib
import os
import statistics
import time
import urllib.parse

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
    """moto closes every connection. Opening the next is work for wrk's core if wrk calls moto
    itself, and stays there if Raceway is on that core too."""
    (port,) = free_ports(1)
    with contextlib.ExitStack() as stack:
        loads = stack.enter_context(peers.moto())
        read = loads["moto read"]
        with on_server_core(CLIENT_CORE):
            urls = {"forwarded moto read": stack.enter_context(forwarding_to(read.url))}
        urls["forwarded moto read, one core"] = stack.enter_context(forwarding_to(read.url))
        proxy = PROXY % (urllib.parse.urlsplit(read.url).port, port)
        urls["nginx before moto"] = stack.enter_context(nginx_serving(port, proxy))
        yield loads | {name: read._replace(url=url) for name, url in urls.items()}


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
