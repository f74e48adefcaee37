"""The live timeline of a running server, in real browsers."""

import contextlib
import json
import os
import signal
import socket

from support.calls import FORM, create_group, on_the_wire
from support.timeline_page import HOLD, address, fact, listed_calls, selected_seq


def open_live(browser, server, path="/_raceway/"):
    browser.open(server.url + path)
    browser.wait_until(lambda: browser.text("#result") == "Live")


def send_call(browser, server, name):
    """Returns once the page shows it."""
    server.request("POST", "/", create_group(name), {"Content-Type": FORM})
    browser.wait_until(lambda: name in browser.texts(".row .object"))


@contextlib.contextmanager
def held_call(browser, server, name):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(on_the_wire(create_group(name)))
        browser.wait_until(lambda: name in browser.texts(".row .object"))
        yield


def test_a_held_call_is_the_headline_and_stays_selected(browser, serve):
    server = serve(HOLD)
    open_live(browser, server, "/_raceway")
    assert browser.text("h1") == "No call has reached Raceway"
    with held_call(browser, server, "held-1"):
        assert "held-1 is being held before it runs (rule slow)" in browser.text("h1")
        assert "go" in fact(browser, "Waiting for")
        with held_call(browser, server, "held-2"):
            browser.click(".row", "held-2")
            send_call(browser, server, "other")
            assert fact(browser, "Object") == "held-2"
            assert browser.text(".row[aria-selected=true] .object") == "held-2"
            server.control("POST", "signals/go")
            browser.wait_until(lambda: not browser.texts(".mark.waiting"))
    assert (selected_seq(browser), fact(browser, "Object")) == (3, "held-2")
    assert address(browser).startswith("#call=3&")
    assert server.verdict()["calls"] == 3, "the page's own requests are no calls"


def test_a_reset_ends_the_selection(browser, serve):
    server = serve()
    open_live(browser, server)
    send_call(browser, server, "old")
    browser.click("#row-1")
    link = browser.evaluate("location.href")
    server.control("POST", "reset")
    send_call(browser, server, "new")
    for _ in range(2):
        assert browser.texts(".label b") == ["new"]
        assert (address(browser), browser.texts(".row[aria-selected=true]")) == ("", [])
        open_live(browser, server, link.removeprefix(server.url))


def test_the_live_page_leaves_selected_text_and_open_details_alone(browser, serve):
    server = serve(HOLD + "expect: [{description: Tags are added., match: elbv2.AddTags}]")
    open_live(browser, server)
    with held_call(browser, server, "held"):
        send_call(browser, server, "first")
        browser.click("#row-1")
        browser.click("#details summary")
        places = ["h1", "#story li[data-key^=not] div", "#row-1 .object", "#details pre"]
        for number, place in enumerate(places):
            node = f"document.querySelector({json.dumps(place)})"
            browser.evaluate(f"getSelection().selectAllChildren({node})")
            selected = browser.evaluate("String(getSelection())")
            send_call(browser, server, f"next-{number}")
            assert browser.evaluate("String(getSelection())") == selected != "", place
    assert browser.each("#details details", "each.open") == [True]


def test_the_page_is_not_live_while_the_server_is_stopped(browser, serve):
    server = serve()
    open_live(browser, server)
    os.kill(server.process.pid, signal.SIGSTOP)
    try:
        browser.wait_until(lambda: browser.text("#result") == "Not responding")
    finally:
        os.kill(server.process.pid, signal.SIGCONT)
    browser.wait_until(lambda: browser.text("#result") == "Live")
    server.stop()
    browser.wait_until(lambda: browser.text("#result") == "Disconnected")


def test_the_live_page_asks_for_the_token(browser, serve):
    server = serve("", "--bind", "0.0.0.0")
    token = server.env["RACEWAY_TOKEN"]
    server.request("POST", "/", create_group("web"), {"Content-Type": FORM})
    browser.open(server.url + "/_raceway")
    browser.wait_until(lambda: browser.text("#result") == "Locked")
    browser.type("wrong")
    browser.press("Enter")
    browser.wait_until(lambda: browser.text("h1") == "That is not this server's token")
    assert listed_calls(browser) == []

    # No header can hold this, so the form must not accept it.
    browser.type("\u201cwrong")
    browser.press("Enter")
    assert browser.each("#unlock", "each.hidden") == [False]
    browser.evaluate("document.getElementById('token').select()")
    browser.type(f" {token} ")
    browser.click("#unlock button")
    browser.wait_until(lambda: listed_calls(browser) == ["elbv2.CreateTargetGroup"])
    kept = "JSON.stringify([location.href, localStorage, sessionStorage, document.cookie])"
    assert token not in browser.evaluate(kept)
