"""What tests do with a headless browser. chromium.py and firefox.py speak each one's protocol."""

import json
import socket
import time

PATIENCE = 120
LAPTOP, PHONE = (1280, 800), (390, 844)


def assert_offline():
    interfaces = [interface for _, interface in socket.if_nameindex()]
    assert interfaces == ["lo"], "a browser runs only under scripts/offline"


class Browser:
    """One tab, with real pointer and key events. `problems` has the page's exceptions and policy
    violations, and `requests` the URLs that it has asked for.

    A subclass has evaluate, navigate, resize, click_at, send_key and send_text."""

    def __init__(self):
        self.problems, self.requests = [], []

    def settle(self):
        """Waits until what has been asked for is drawn."""
        frame = "await new Promise(requestAnimationFrame);"
        self.evaluate(f"(async () => {{ {frame * 2} }})()")

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.problems
            time.sleep(0.05)
        self.settle()

    def open(self, url):
        """Loads the page anew, even if only the fragment differs from the present address."""
        self.navigate("about:blank")
        self.requests.clear()
        self.navigate(url)
        self.settle()

    def reload(self):
        self.open(self.evaluate("location.href"))

    def back(self):
        self.evaluate("new Promise((done) => { onpopstate = () => done(); history.back() })")
        self.settle()

    def each(self, selector, expression):
        """The values of an expression about `each`, for the elements that a selector finds."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map((each) => {expression})")

    def texts(self, selector):
        return self.each(selector, "each.textContent")

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def click(self, selector, text=""):
        """Clicks the first match that has the text."""
        x, y = self.evaluate(f"""(() => {{
            const target = [...document.querySelectorAll({json.dumps(selector)})]
                .find((each) => each.textContent.includes({json.dumps(text)}));
            target.scrollIntoView({{block: "nearest"}});
            const box = target.getClientRects()[0];
            return [box.x + box.width / 2, box.y + box.height / 2];
        }})()""")
        self.click_at(x, y)
        self.settle()

    def press(self, key):
        self.send_key(key)
        self.settle()

    def type(self, text):
        self.send_text(text)
        self.settle()
