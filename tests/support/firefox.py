"""Headless Firefox, driven through WebDriver BiDi, which it serves without a driver program."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import websocket
from support.browser import LAPTOP, PATIENCE, Browser, assert_offline

# WebDriver's code points for the keys that are not characters.
KEYS = {
    "Enter": "\ue006",
    "Escape": "\ue00c",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


def plain(remote):
    """A script's result as a Python value."""
    value = remote.get("value")
    return [plain(item) for item in value] if remote["type"] == "array" else value


class Firefox(Browser):
    def __init__(self, connection):
        super().__init__()
        self.connection, self.sent = connection, 0
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])
        self.tab = self.send("browsingContext.create", type="tab")
        # Firefox tells only the page itself about violations of its policy.
        listener = "addEventListener('securitypolicyviolation', (e) => console.error(e.blockedURI))"
        self.send("script.addPreloadScript", functionDeclaration=f"() => {listener}")
        self.resize(*LAPTOP)

    def note(self, method, params):
        if method == "log.entryAdded" and params["level"] == "error":
            self.problems.append(params["text"])
        elif method == "network.beforeRequestSent":
            self.requests.append(params["request"]["url"])

    def send(self, method, **params):
        self.sent += 1
        self.connection.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (message := json.loads(self.connection.recv())).get("id") != self.sent:
            self.note(message.get("method"), message.get("params"))
        assert "error" not in message, message
        return message["result"]

    def evaluate(self, script):
        done = self.send("script.evaluate", expression=script, target=self.tab, awaitPromise=True)
        assert "exceptionDetails" not in done, done
        return plain(done["result"])

    def navigate(self, url):
        self.send("browsingContext.navigate", url=url, wait="complete", **self.tab)

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.send("browsingContext.setViewport", viewport=size, **self.tab)

    def act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", actions=[source], **self.tab)

    def click_at(self, x, y):
        clicks = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *clicks])

    def send_key(self, key):
        self.send_text(KEYS.get(key, key))

    def send_text(self, text):
        kinds = ("keyDown", "keyUp")
        self.act("key", [{"type": kind, "value": key} for key in text for kind in kinds])


def address_of(process, profile):
    """Firefox writes it into the profile once it listens."""
    deadline = time.monotonic() + PATIENCE
    while True:
        with contextlib.suppress(FileNotFoundError, json.JSONDecodeError):
            server = json.loads((profile / "WebDriverBiDiServer.json").read_text())
            return f"ws://{server['ws_host']}:{server['ws_port']}/session"
        assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.05)


@contextlib.contextmanager
def start_firefox():
    assert_offline()
    program = shutil.which("firefox-esr")
    assert program, "firefox-esr is missing: run scripts/test --real"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        process = subprocess.Popen(
            [program, "--headless", "--no-remote", "--profile", profile]
            + ["--remote-debugging-port", "0"],
            # Without the proxy settings, which would take requests for the live page elsewhere.
            env={"HOME": profile, "PATH": os.environ["PATH"]},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            url = address_of(process, Path(profile))
            connection = websocket.create_connection(url, PATIENCE, suppress_origin=True)
            with contextlib.closing(connection):
                yield Firefox(connection)
        finally:
            process.terminate()
            process.wait(timeout=PATIENCE)
