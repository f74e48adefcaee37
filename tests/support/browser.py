"""Headless Chromium, driven through the DevTools pipe with real mouse and key events."""

import base64
import contextlib
import json
import os
import select
import shutil
import socket
import subprocess
import tempfile
import time

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-dev-shm-usage",
    "--remote-debugging-pipe",
]
PATIENCE = 120
LAPTOP, PHONE = (1280, 800), (390, 844)


class Browser:
    """One tab. `problems` has its exceptions and policy violations, `requests` its URLs."""

    def __init__(self, profile):
        interfaces = [interface for _, interface in socket.if_nameindex()]
        assert interfaces == ["lo"], "the browser runs only under scripts/offline"
        chromium = shutil.which("chromium")
        assert chromium, "chromium is missing: run scripts/test --real"
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", chromium]
            + [*FLAGS, *as_root, f"--user-data-dir={profile}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread, self.sent, self.session = b"", 0, {}
        self.problems, self.requests = [], []

    def attach(self):
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.resize(*LAPTOP)

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium is silent"
            data = self.process.stdout.read(1 << 20)
            assert data, "Chromium has ended"
            self.unread += data
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def note(self, method, params):
        if method == "Runtime.exceptionThrown":
            self.problems.append(params["exceptionDetails"])
        elif method == "Log.entryAdded" and params["entry"]["source"] == "security":
            self.problems.append(params["entry"]["text"])
        elif method == "Network.requestWillBeSent":
            self.requests.append(params["request"]["url"])

    def send(self, method, **params):
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.sent:
            self.note(message.get("method"), message.get("params"))
        assert "error" not in message, message
        return message["result"]

    def evaluate(self, script):
        done = self.send(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in done, done
        return done["result"].get("value")

    def settle(self):
        """Waits until what has been asked for is drawn."""
        frame = "await new Promise(requestAnimationFrame);"
        self.evaluate(f"(async () => {{ {frame * 3} }})()")

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.problems
            time.sleep(0.05)
        self.settle()

    def open(self, url):
        self.evaluate("window.isEarlierPage = true")
        self.requests.clear()
        assert "errorText" not in self.send("Page.navigate", url=url)
        loaded = "!window.isEarlierPage && document.readyState === 'complete'"
        self.wait_until(lambda: self.evaluate(loaded))

    def resize(self, width, height, scale=1):
        size = {"width": width, "height": height, "deviceScaleFactor": scale}
        self.send("Emulation.setDeviceMetricsOverride", mobile=width < 600, **size)

    def prefer(self, scheme):
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.send("Emulation.setEmulatedMedia", features=[feature])

    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map((each) => each.textContent)")

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def click(self, selector):
        point = self.evaluate(f"""{{
            const target = document.querySelector({json.dumps(selector)});
            target.scrollIntoView({{block: "nearest"}});
            const box = target.getClientRects()[0];
            ({{x: box.x + box.width / 2, y: box.y + box.height / 2}})
        }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **point)
        self.settle()

    def press(self, key):
        text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
        self.send("Input.dispatchKeyEvent", type="keyDown", key=key, text=text)
        self.send("Input.dispatchKeyEvent", type="keyUp", key=key)
        self.settle()

    def type(self, text):
        self.send("Input.insertText", text=text)
        self.settle()

    def screenshot(self):
        """A PNG of the whole page."""
        self.settle()
        size = "({width: innerWidth, height: document.documentElement.offsetHeight})"
        clip = {"x": 0, "y": 0, "scale": 1, **self.evaluate(size)}
        shot = self.send("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        return base64.b64decode(shot["data"])


@contextlib.contextmanager
def start_browser():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            browser.attach()
            yield browser
        finally:
            # It ends when its pipe does.
            browser.process.communicate(timeout=PATIENCE)
