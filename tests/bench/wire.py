"""Requests as bytes, and a connection that sends many of them without waiting."""

import json
import socket
import threading
from typing import NamedTuple

from support.calls import FORM


def request(method, path, body="", headers=None):
    """Bytes are sent as they are, text as a form, and anything else as JSON."""
    kind = FORM if isinstance(body, str) else "application/json"
    text = body if isinstance(body, str | bytes) else json.dumps(body, separators=(",", ":"))
    data = text.encode() if isinstance(text, str) else text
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
