"""Talks to either server. A reply is a dictionary of status, type, warnings and body."""

import contextlib
import http.client
import json
import ssl
import time

ADMIN = {"name": "admin", "groups": ["system:masters"], "token": "admin-token"}
PATIENCE = 60
# The real server closes a connection that has been idle for 90 seconds.
MOST_IDLE = 30


def attempts(patience):
    """Yields at once, and then after growing pauses for `patience` seconds."""
    deadline = time.monotonic() + patience
    pause = 0.002
    while time.monotonic() < deadline:
        yield
        time.sleep(pause)
        pause = min(pause * 2, 0.2)


def wait_for(condition, what, patience=PATIENCE):
    assert any(condition() for _ in attempts(patience)), f"gave up waiting for {what}"


def parse(data):
    try:
        return json.loads(data)
    except ValueError:
        return data.decode(errors="backslashreplace")


def head_of(response):
    return {
        "status": response.status,
        "type": response.getheader("Content-Type"),
        "warnings": response.headers.get_all("Warning", []),
    }


class Client:
    def __init__(self, port, ca_file):
        self.port = port
        self.tls = ssl.create_default_context(cafile=ca_file)
        self.connection = self.connect()
        self.last_used = time.monotonic()

    def connect(self, timeout=PATIENCE):
        return http.client.HTTPSConnection(
            "127.0.0.1", self.port, timeout=timeout, context=self.tls
        )

    def close(self):
        self.connection.close()

    @staticmethod
    def start(connection, method, path, body, headers):
        defaults = {
            "Authorization": f"Bearer {ADMIN['token']}",
            "User-Agent": "differential",
            "Accept": "application/json",
            "Content-Length": None if body is None else len(body),
        }
        connection.putrequest(method, path, skip_accept_encoding=True)
        for name, values in (defaults | headers).items():
            for value in values if isinstance(values, list) else [values]:
                if value is not None:
                    connection.putheader(name, value)
        connection.endheaders(body)
        return connection.getresponse()

    def send(self, method, path, body=None, headers=None):
        """`body` is bytes, or a value to send as JSON."""
        headers = headers or {}
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
            headers = {"Content-Type": "application/json"} | headers
        if time.monotonic() - self.last_used > MOST_IDLE:
            self.connection.close()
        self.last_used = time.monotonic()
        try:
            response = self.start(self.connection, method, path, body, headers)
            return head_of(response) | {"body": parse(response.read())}
        except (OSError, http.client.HTTPException):
            self.connection.close()
            raise

    def must(self, method, path, body=None, headers=None):
        """Returns the body of a request that has to succeed."""
        reply = self.send(method, path, body, headers)
        assert reply["status"] < 300, f"{method} {path}: {reply}"
        return reply["body"]

    def watch(self, path, headers, on_open, events, timeout):
        """Reads `events` events, or all of them if that is None."""
        with contextlib.closing(self.connect(timeout)) as connection:
            response = self.start(connection, "GET", path, None, headers)
            if response.status != 200:
                return head_of(response) | {"body": parse(response.read())}
            on_open()
            seen, end = [], "enough events"
            try:
                while len(seen) != events:
                    if not (line := response.readline()):
                        end = "closed"
                        break
                    seen.append(parse(line))
            except TimeoutError:
                end = "timeout"
            return head_of(response) | {"body": seen, "end": end}

    def catch_up(self):
        """Returns once the authorizer has seen every write so far, as Raceway's always has."""
