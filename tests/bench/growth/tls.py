"""The handshake, among a tenth of `count` open connections."""

import contextlib
import socket
import ssl

from bench.growth.meter import FEW, Cost


def measure(meter, count):
    client = ssl.create_default_context(cafile=meter.server.dir / "ca.pem")

    def connect(stack):
        plain = socket.create_connection(("127.0.0.1", meter.server.port))
        stack.enter_context(client.wrap_socket(plain, server_hostname="127.0.0.1"))

    with contextlib.ExitStack() as stack:
        for _ in range(count // 10 + 1):
            connect(stack)
        began = meter.now()
        for _ in range(FEW):
            connect(stack)
        meter.note("tls.handshake", Cost((meter.now() - began) / FEW, 1))
