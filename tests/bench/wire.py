"""Requests as bytes, and a connection that sends many of them without waiting."""

import json
import socket
import threading
from typing import NamedTuple

from support.calls import FORM


def request(method, path, body="", headers=None):
    """A body that is not text is sent as JSON, and text as a form."""
    kind = FORM if isinstance(body, str) else "application/json"
    data = (body if isinstance(body, str) else json.dumps(body, separators=(",", ":"))).encode()
    framing = {"Content-Type": kind, "Content-Length": len(data)} if data else {}
    fields = {"Host": "127.0.0.1"} | framing | (headers or {})
    lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode() + data


class Reply(NamedTuple):
    status: int
    body: bytes


class Connection:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=300)
        self.stream = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stream.close()
        self.socket.close()

    def reply(self):
        """Of a streamed reply, this reads only the head."""
        status, length = int(self.stream.readline().split()[1]), 0
        while (line := self.stream.readline().lower()).strip():
            if line.startswith(b"content-length:"):
                length = int(line.split(b":")[1])
        return Reply(status, self.stream.read(length))

    def must(self, requests, succeed=True):
        """Pipelines requests that have to succeed, or to fail, and returns their replies."""
        requests = list(requests)
        sender = threading.Thread(target=self.socket.sendall, args=[b"".join(requests)])
        sender.start()
        replies = [self.reply() for _ in requests]
        sender.join()
        for sent, reply in zip(requests, replies, strict=True):
            assert (reply.status < 300) == succeed, (
                f"{sent[:1000]} got {reply.status} {reply.body[:1000]}"
            )
        return replies


def must(port, *requests):
    with Connection(port) as connection:
        return connection.must(requests)
