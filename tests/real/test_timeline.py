"""The timeline in a real browser."""

import json
import re
import socket

import pytest
from support.awkward import HOSTILE, HOSTILE_SCENARIO, command, hostile_client
from support.browser import LAPTOP, PHONE, start_browser
from support.calls import FORM, create_group, on_the_wire
from support.crowd import crowd_page
from support.raceway import ROOT, example_client, raceway

EARLIER = r"(\d[\d.]* m?s|a moment) earlier"
CAUSES = {
    "elb-tag-race": rf"AddTags could not see target group demo-aint, created {EARLIER}"
    r" \(rule late-group\)",
    "k8s-duplicate-rolebinding": r"k8s.rolebindings.create on kube-system/\S+ repeated an earlier"
    r" call, and got 409 AlreadyExists \(no fault was injected\)",
    "k8s-grant-lag": r"The authorizer, asked about k8s.configmaps.list, could not see role binding"
    rf" default/scanner, created {EARLIER} \(rule late-grant\)",
    "osb-catalog-race": r"k8s.secrets.get on demo/orders-db-parameters was made to fail with 404"
    r" NotFound \(rule late-secret\)",
    "osb-duplicate-provision": r"osb.provision on instance orders-db, a duplicate, was made to fail"
    r" with 409 \(rule conflict-on-duplicate\)",
    "tfe-stale-bundle": r"Stage cost_estimate of \S+ is waiting for an agent that cannot verify the"
    r" server with bundle internal: .*certificate has expired.*",
}
BUGS = sorted(story.parent.name for story in ROOT.glob("clients/*/story.txt"))


@pytest.fixture(scope="module")
def chromium():
    with start_browser() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    chromium.resize(*LAPTOP)
    chromium.problems.clear()
    yield chromium
    chromium.open("about:blank")
    assert chromium.problems == []


def open_report(browser, folder, scenario, *client):
    """Returns the journal's lines."""
    raceway("run", scenario, "--report", folder, "--", *client)
    browser.open((folder / "timeline.html").as_uri())
    return [json.loads(line) for line in (folder / "journal.jsonl").read_bytes().splitlines()]


def open_bug(browser, folder, bug):
    return open_report(browser, folder, bug, example_client(bug, "naive"))


def selected_seq(browser):
    """The list and the details must agree on it."""
    seq = browser.text(".row[aria-selected=true] > :first-child")
    assert browser.text("#details summary") == f"Journal line {seq}"
    return int(seq)


def listed_calls(browser):
    return browser.texts(".row > :nth-child(3)")


@pytest.mark.parametrize("bug", BUGS)
def test_a_founding_bug_opens_on_its_cause(browser, tmp_path, bug):
    lines = open_bug(browser, tmp_path, bug)
    assert re.fullmatch(CAUSES[bug], browser.text("h1"))
    assert browser.text("#result").startswith("Failed")
    seq = json.loads((tmp_path / "verdict.json").read_text())["story"][0]["seq"]
    assert selected_seq(browser) == seq
    assert [url for url in browser.requests if not url.startswith("data:")] == [
        (tmp_path / "timeline.html").as_uri()
    ]

    browser.click(f".mark[data-seq='{seq}']")
    browser.press("ArrowLeft")
    assert selected_seq(browser) == seq - 1
    browser.click(f".mark[data-seq='{seq}']")
    assert selected_seq(browser) == seq
    assert browser.text("#details h2") == lines[seq - 1]["call"]

    operation = lines[0]["call"]
    browser.click("#search")
    browser.type(operation.upper())
    assert listed_calls(browser) == [line["call"] for line in lines if operation in line["call"]]
    browser.click("h1 a")
    assert selected_seq(browser) == seq

    browser.resize(*PHONE)
    browser.settle()
    assert browser.evaluate("document.documentElement.scrollWidth") == PHONE[0]


def test_a_stale_call_shows_what_it_saw_and_leads_to_the_write(browser, tmp_path):
    open_bug(browser, tmp_path, "elb-tag-race")
    assert browser.texts("tbody tr:first-child > *") == ["demo-aint", "absent", "present"]
    assert browser.text(".band-name") == "lag: late-group"
    browser.click("caption a")
    assert browser.text("#details h2") == "elbv2.CreateTargetGroup"
    assert browser.text("#details dd a") == "elbv2.AddTags (2)"

    def background():
        return browser.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    browser.prefer("dark")
    assert background() != light
    browser.click("#theme")
    assert background() == light
    browser.prefer("light")


def test_the_keyboard_reaches_everything(browser, tmp_path):
    lines = open_bug(browser, tmp_path, "osb-catalog-race")
    touched = [line["seq"] for line in lines if "fault" in line or "actions" in line]
    for seq in touched[1:4]:
        browser.press("n")
        assert selected_seq(browser) == seq
    browser.press("p")
    assert selected_seq(browser) == touched[2]

    browser.press("/")
    browser.type("provision -202")
    browser.press("Enter")
    assert listed_calls(browser) == ["osb.provision"]
    assert "409" in browser.text("#details header")
    browser.press("Escape")
    browser.press("End")
    assert selected_seq(browser) == len(lines)

    browser.click("#only [value=faults]")
    assert len(listed_calls(browser)) == len(touched)
    browser.evaluate("document.getElementById('lanes').focus()")
    browser.press("Home")
    browser.press("ArrowDown")
    assert lines[selected_seq(browser) - 1]["object"] == browser.texts(".label b")[1]

    browser.click("#axis [value=time]")
    assert browser.texts(".band.hold")
    marks = len(browser.texts(".mark"))
    for _ in range(3):
        browser.press("+")
    assert len(browser.texts(".mark")) < marks
    browser.press("0")
    assert len(browser.texts(".mark")) == marks


def test_hostile_names_and_tags_stay_text(browser, tmp_path):
    (tmp_path / "scenario.json").write_text(HOSTILE_SCENARIO)
    open_report(browser, tmp_path, tmp_path / "scenario.json", *command(hostile_client))
    shown = HOSTILE.split("\n")[0] + "\\x0a\\x1b[2J\\x9b\\u202e\uffff"
    for place in ("h1", "#description", "#story", "#labels", "#row-2", "#details table"):
        assert shown in browser.text(place), place
    browser.click("#row-4")
    assert f"verbs: [{shown}]" in browser.texts("td.truth div")
    browser.click("#row-6")
    assert "%FF%3C" in browser.texts("#details dd")
    assert browser.texts("img") == []


def test_the_policy_stops_a_script_that_is_not_the_pages_own(browser, tmp_path):
    open_bug(browser, tmp_path, "elb-tag-race")
    page = tmp_path / "timeline.html"
    page.write_text(page.read_text().replace("<body>", "<body><script>window.ran = 1</script>"))
    browser.open(page.as_uri())
    assert browser.evaluate("window.ran") is None
    assert "Content Security Policy" in browser.problems.pop()


def test_a_long_run_draws_only_what_is_in_sight(browser, tmp_path):
    browser.open(crowd_page(tmp_path, calls=6000, objects=1500).as_uri())
    assert browser.text("#count") == "1,500 objects"
    browser.press("0")
    browser.evaluate("document.getElementById('calls').focus()")
    browser.press("End")
    assert selected_seq(browser) == 6000
    assert browser.texts(".mark[data-seq='6000']")
    assert len(browser.texts("*")) < 1000


def test_the_live_page_follows_the_server(browser, serve):
    server = serve(
        "faults: [{name: slow, match: elbv2.Create*, object: held, hold: {until: {signal: go}}}]"
    )
    browser.open(server.url + "/_raceway/")
    browser.wait_until(lambda: browser.text("#result") == "Live")
    assert browser.text("h1") == "No call has reached Raceway"

    with socket.create_connection(("127.0.0.1", server.port)) as waiting:
        waiting.sendall(on_the_wire(create_group("held")))
        browser.wait_until(lambda: browser.texts(".mark.waiting"))
        server.control("POST", "signals/go")
        browser.wait_until(lambda: "(rule slow)" in browser.text("h1"))
    assert selected_seq(browser) == 1
    assert server.verdict()["calls"] == 1, "the page's own requests are no calls"

    server.control("POST", "reset")
    for name in ("one", "two"):
        server.request("POST", "/", create_group(name), {"Content-Type": FORM})
    browser.wait_until(lambda: browser.texts(".label b") == ["one", "two"])
    server.stop()
    browser.wait_until(lambda: browser.text("#result") == "Disconnected")


def test_the_live_page_asks_for_the_token(browser, serve):
    server = serve("", "--bind", "0.0.0.0")
    server.request("POST", "/", create_group("web"), {"Content-Type": FORM})
    browser.open(server.url + "/_raceway/")
    browser.wait_until(lambda: browser.text("#result") == "Locked")
    browser.type("wrong")
    browser.press("Enter")
    browser.wait_until(lambda: browser.text("h1") == "That is not this server's token")
    assert listed_calls(browser) == []
    browser.type(server.env["RACEWAY_TOKEN"])
    browser.press("Enter")
    browser.wait_until(lambda: listed_calls(browser) == ["elbv2.CreateTargetGroup"])
