"""The timeline of a report, in real browsers."""

import itertools
import json
import random
import re
import socket

import pytest
from support.awkward import HOSTILE, HOSTILE_SCENARIO, command, hostile_client
from support.browser import LAPTOP, PHONE
from support.calls import create_group, curl
from support.crowd import crowd_page, groups_page
from support.raceway import ROOT, example_client, raceway
from support.timeline_page import address, fact, listed_calls, remarks, search, selected_seq

EARLIER = r"(\d[\d.]* m?s|a moment) earlier"
HEADLINES = {
    "elb-tag-race": rf"AddTags could not see target group demo-aint, created {EARLIER}"
    r" \(rule late-group\)",
    "k8s-duplicate-rolebinding": r"k8s.rolebindings.create on kube-system/\S+ repeated an earlier"
    r" call, and got 409 AlreadyExists \(no fault was injected\)",
    "k8s-grant-lag": r"The authorizer, asked about k8s.configmaps.list, could not see role binding"
    rf" default/scanner, created {EARLIER} \(rule late-grant\)",
    "osb-catalog-race": r"Watchers were not told of k8s.serviceinstances/status.update on"
    r" demo/orders-db for .* \(rule stale-cache\)",
    "osb-duplicate-provision": r"osb.provision on instance orders-db, a duplicate, was made to fail"
    r" with 409 \(rule conflict-on-duplicate\)",
    "tfe-stale-bundle": r"Stage cost_estimate of \S+ is waiting for an agent that cannot verify the"
    r" server with bundle internal: .*certificate has expired.*",
}
BUGS = sorted(story.parent.name for story in ROOT.glob("clients/*/story.txt"))
only_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """reports(BUG) is the folder with the report of that bug's naive client."""
    root = tmp_path_factory.mktemp("reports")

    def report(bug):
        if not (root / bug).exists():
            raceway("run", bug, "--report", root / bug, "--", example_client(bug, "naive"))
        return root / bug

    return report


def open_report(browser, folder):
    """Returns the journal's lines."""
    browser.open((folder / "timeline.html").as_uri())
    return [json.loads(line) for line in (folder / "journal.jsonl").read_bytes().splitlines()]


def open_run(browser, folder, scenario, script, *options):
    (folder / "scenario.yaml").write_text(scenario)
    raceway("run", folder / "scenario.yaml", *options, "--report", folder, "--", "sh", "-c", script)
    return open_report(browser, folder)


@only_chromium
@pytest.mark.parametrize("bug", BUGS)
def test_a_founding_bug_opens_on_its_cause(browser, reports, bug):
    lines = open_report(browser, reports(bug))
    assert re.fullmatch(HEADLINES[bug], browser.text("h1"))
    assert browser.text("#result").startswith("Failed")
    assert [url for url in browser.requests if not url.startswith("data:")] == [
        (reports(bug) / "timeline.html").as_uri()
    ]

    seq = selected_seq(browser)
    browser.press("ArrowLeft")
    assert selected_seq(browser) == seq - 1
    browser.click(f".mark[data-seq='{seq}']")
    assert selected_seq(browser) == seq
    assert browser.text("#details h2") == lines[seq - 1]["call"]

    operation = lines[0]["call"]
    search(browser, operation.upper())
    assert listed_calls(browser) == [line["call"] for line in lines if operation == line["call"]]
    browser.click("h1 a")
    assert browser.text("h1") + "." in browser.texts("#details .cause")

    browser.resize(*PHONE)
    browser.settle()
    assert browser.evaluate("document.documentElement.scrollWidth") == PHONE[0]


def test_the_catalog_race_opens_on_the_late_event_and_the_409(browser, reports):
    lines = open_report(browser, reports("osb-catalog-race"))
    first, second = [line["seq"] for line in lines if line["call"] == "osb.provision"]
    assert re.fullmatch(HEADLINES["osb-catalog-race"], browser.text("h1"))
    assert "(rule late-secret)" in remarks(browser, "earlier")[0]
    assert selected_seq(browser) == second
    assert "409" in browser.text("#details header")
    assert browser.texts(f".mark[data-seq='{first}']") and browser.texts(".band.lag")

    browser.click("dd[data-key='Delayed event'] a")
    assert browser.text("h1") + "." in browser.texts("#details .cause")
    for seq in (first, second):
        browser.click("#story li[data-key^=unmet] a", str(seq))
        assert selected_seq(browser) == seq
    browser.click("dd[data-key=Repeats] a")
    assert selected_seq(browser) == first
    browser.click("dd[data-key='Repeated by'] a")
    assert selected_seq(browser) == second


def test_back_returns_from_the_missed_write_to_the_failed_call(browser, reports):
    open_report(browser, reports("elb-tag-race"))
    assert browser.texts("tbody tr:first-child > *") == ["demo-aint", "absent", "present"]
    assert browser.text(".band-name") == "lag: late-group"
    browser.click("caption a")
    assert browser.text("#details h2") == "elbv2.CreateTargetGroup"
    assert fact(browser, "Missed by") == "elbv2.AddTags (2)"
    browser.back()
    assert browser.text("#details h2") == "elbv2.AddTags"

    # The link has to drop this filter, and Back restores it.
    browser.click("#only [value=errors]")
    browser.click("caption a")
    assert len(listed_calls(browser)) == 2
    browser.back()
    assert (listed_calls(browser), selected_seq(browser)) == (["elbv2.AddTags"], 2)


def test_the_address_and_the_selection_agree(browser, reports):
    open_report(browser, reports("elb-tag-race"))
    browser.click("#row-1")
    search(browser, "addtags")
    for _ in range(2):
        assert address(browser) == "#call=1&filter=addtags"
        assert listed_calls(browser) == ["elbv2.AddTags"]
        assert browser.text("#details summary") == "Journal line 1"
        browser.reload()
    browser.click("#details a", "Clear the filter")
    assert (address(browser), selected_seq(browser)) == ("#call=1", 1)

    browser.open((reports("elb-tag-race") / "timeline.html").as_uri() + "#call=99")
    assert browser.text("#details") == "The journal has no call 99."
    assert browser.texts(".row[aria-selected=true]") == []


def test_one_object_is_found_among_many_with_similar_names(browser, tmp_path):
    browser.open(groups_page(tmp_path, 420).as_uri())
    search(browser, "web-12")
    assert browser.text("#count") == "3 calls on 1 object"
    assert browser.texts(".label b") == ["web-12"]
    calls = listed_calls(browser)
    browser.type("*")
    assert browser.text("#count").endswith(" on 11 objects")

    browser.click(".label", "web-12")
    assert (listed_calls(browser), browser.texts(".label b")) == (calls, ["web-12"])
    browser.reload()
    assert browser.text("#lane-name") == "web-12"
    browser.click("#lane")
    assert browser.text("#count").endswith(" on 11 objects")


def test_the_theme_follows_the_system_until_the_user_chooses(browser, reports):
    def background():
        return browser.evaluate("getComputedStyle(document.body).backgroundColor")

    open_report(browser, reports("elb-tag-race"))
    light = background()
    browser.click("#theme")
    dark = background()
    assert dark != light
    browser.reload()
    assert background() == dark
    browser.click("#theme")
    browser.reload()
    assert background() == light
    if hasattr(browser, "prefer"):
        browser.prefer("dark")
        assert background() == dark
        browser.prefer("light")


def test_a_phone_shows_what_was_tapped(browser, reports):
    browser.resize(*PHONE)
    open_report(browser, reports("osb-catalog-race"))
    browser.click("#story a.sentence", "late-secret")
    assert browser.text("#details h2") == "k8s.secrets.get"
    (top,) = browser.each("#details", "each.getBoundingClientRect().top")
    (bottom,) = browser.each("#details dl", "each.getBoundingClientRect().bottom")
    assert 0 <= top < bottom <= PHONE[1]

    sides = browser.each("button, .row", "Math.min(each.offsetWidth, each.offsetHeight)")
    assert min(side for side in sides if side > 0) >= 44
    is_whole = """each.scrollWidth <= each.clientWidth &&
        each.getBoundingClientRect().right <= each.parentNode.getBoundingClientRect().right + 1"""
    assert set(browser.each(".operation > :last-child", is_whole)) == {True}
    assert browser.evaluate("document.documentElement.scrollWidth") <= PHONE[0]


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_field_name_breaks_only_after_a_dot(browser, reports, size):
    browser.resize(*size)
    open_report(browser, reports("osb-catalog-race"))
    browser.click("h1 a")
    assert "metadata.resourceVersion" in browser.texts("tbody th")
    lines_of_parts = """[...each.childNodes].filter((node) => node instanceof Text).map((node) => {
        const range = new Range();
        range.selectNode(node);
        return range.getClientRects().length;
    })"""
    assert {n for name in browser.each("tbody th, dt", lines_of_parts) for n in name} == {1}


def test_the_keyboard_reaches_everything(browser, reports):
    lines = open_report(browser, reports("osb-catalog-race"))
    touched = [line["seq"] for line in lines if "fault" in line or "actions" in line]
    start = touched.index(selected_seq(browser))
    for key, step in [("p", -1), ("p", -2), ("n", -1)]:
        browser.press(key)
        assert selected_seq(browser) == touched[start + step]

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
    raceway("run", tmp_path / "scenario.json", "--report", tmp_path, "--", *command(hostile_client))
    open_report(browser, tmp_path)
    shown = HOSTILE.split("\n")[0] + "\\x0a\\x1b[2J\\x9b\\u202e\uffff"
    for place in ("h1", "#description", "#story", "#labels", "#row-2", "#details table"):
        assert shown in browser.text(place), place
    browser.click("#row-4")
    assert f"verbs: [{shown}]" in browser.texts("td.truth div")
    browser.click("#row-6")
    assert "%FF%3C" in browser.texts("#details dd")
    browser.click(".label", shown)
    browser.reload()
    assert (browser.text("#lane-name"), len(listed_calls(browser))) == (shown, 2)
    assert browser.texts("img") == []


def test_the_policy_stops_a_script_that_is_not_the_pages_own(browser, reports, tmp_path):
    page = (reports("elb-tag-race") / "timeline.html").read_text()
    changed = tmp_path / "timeline.html"
    changed.write_text(page.replace("<body>", "<body><script>window.ran = 1</script>"))
    browser.open(changed.as_uri())
    assert browser.evaluate("window.ran") is None
    assert re.search("Content Security Policy|^inline$", browser.problems[0])
    browser.problems.clear()


@only_chromium
def test_a_long_run_draws_only_what_is_visible(browser, tmp_path):
    browser.open(crowd_page(tmp_path, calls=6000, objects=1500).as_uri())
    assert browser.text("#count") == "1,500 objects"
    browser.press("0")
    browser.evaluate("document.getElementById('calls').focus()")
    browser.press("End")
    assert selected_seq(browser) == 6000
    assert browser.texts(".mark[data-seq='6000']")
    assert len(browser.texts("*")) < 1000


@only_chromium
def test_fast_forwarded_hours_leave_room_for_the_calls(browser, tmp_path):
    bursts = [f"{curl(create_group(f'a{n}'))}; {curl(create_group(f'b{n}'))}" for n in (1, 2)]
    open_run(browser, tmp_path, "{}", "; sleep 10800; ".join(bursts), "--fast-forward")
    assert re.fullmatch(r"4 calls · 3 h fast-forwarded in .* · seed 0", browser.text("#facts"))
    browser.click("#axis [value=time]")
    assert "+3 h" in browser.texts("#ruler text")
    xs = sorted(browser.each(".mark", "each.cx.baseVal.value"))
    (pause,) = browser.each("#plot .pause", "each.width.baseVal.value")
    assert len(xs) == 4 and pause < (xs[-1] - xs[0]) / 2


@only_chromium
def test_shortened_pauses_keep_the_order_and_can_be_read_back(browser, reports):
    open_report(browser, reports("elb-tag-race"))
    choose = random.Random(1).choice
    for _ in range(50):
        steps = [choose([0, 1, 40, 999, 1000, 30_000, 10**7]) for _ in range(choose([1, 2, 30]))]
        times = list(itertools.accumulate(steps))
        units, back = browser.evaluate(f"""{{
            const pauses = new Pauses({times}.map((at_ms) => ({{at_ms}})));
            const units = {times}.map((ms) => pauses.unitOf(ms));
            [units, units.map((unit) => pauses.msOf(unit))]
        }}""")
        assert back == pytest.approx(times), times
        for step, (one, other) in zip(steps[1:], itertools.pairwise(units), strict=True):
            assert other - one == pytest.approx(step) or (step >= 1000 and 0 < other - one < step)


@only_chromium
def test_a_report_says_what_was_held_and_what_never_fired(browser, tmp_path):
    scenario = """
    faults:
      - {name: stuck, match: elbv2.*, object: b, hold: {until: {match: elbv2.*}}}
      - {name: idle, match: elbv2.Create*, object: c, reply: {status: 503}}
    """
    # The command ends once the second call is held.
    script = f"""{curl(create_group("a"))}; {curl(create_group("b"))} &
        until curl -s $RACEWAY_URL/_raceway/verdict | grep -q '"parked": *1'; do sleep 0.02; done"""
    open_run(browser, tmp_path, scenario, script)
    assert "Rule idle never fired. The closest call" in remarks(browser, "unmet")[0]
    assert re.match(
        "elbv2.CreateTargetGroup on b .* had already happened", *remarks(browser, "held")
    )
    browser.click("#row-1")
    browser.click("#story li[data-key^=held] a")
    assert selected_seq(browser) == 2


@only_chromium
def test_a_report_shows_notes_and_an_error(browser, tmp_path):
    script = f"{curl(create_group('a'))}; curl -XPOST $RACEWAY_URL/_raceway/reset"
    open_run(browser, tmp_path, "{}", script)
    assert remarks(browser, "note")[0].startswith("The scenario was reset")
    assert "fingerprint" not in browser.text("#facts")

    # Bound, but not listening: an upstream that is down.
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        upstream = f"aws=http://127.0.0.1:{down.getsockname()[1]}"
        open_run(browser, tmp_path, "{}", curl(create_group("a")), "--upstream", upstream)
    error = json.loads((tmp_path / "verdict.json").read_text())["error"]
    assert browser.text("h1") == f"Raceway cannot judge this run: {error}"
    assert browser.text("#result") == "Not judged"
    assert "aws through an upstream" in browser.text("#facts")


@only_chromium
def test_a_finding_of_explore_has_its_name_and_a_way_back(browser, tmp_path):
    client = example_client("elb-tag-race", "naive")
    raceway("explore", "--only", "hidden-*", "--out", tmp_path / "out", "--", client, cwd=tmp_path)
    page = min(tmp_path.glob("out/findings/*/timeline.html"))
    browser.open(page.as_uri())
    assert browser.text("#finding") == f"All findings / {page.parent.name}"
    (link,) = browser.each("#finding a", "each.href")
    assert link == f"{(tmp_path / 'out' / 'index.html').as_uri()}#{page.parent.name}"


@only_chromium
def test_a_checked_broker_opens_on_its_breach(browser, serve, tmp_path):
    server = serve(raceway("scenarios", "osb-duplicate-provision").stdout)
    raceway("check-broker", server.url, "--report", tmp_path, env=server.env)
    open_report(browser, tmp_path)
    finding = json.loads((tmp_path / "verdict.json").read_text())["findings"][0]
    assert finding["message"] in browser.text("h1")
    assert finding["section"] in remarks(browser, "breach")[0]
    assert finding["replay"] in browser.texts("#story code")
    assert remarks(browser, "unmet") == [], "the duties only repeat the findings"
    assert remarks(browser, "earlier") == [], "its duplicates are on purpose"
    assert selected_seq(browser) == finding["calls"][1]
    assert browser.texts(f".mark[data-seq='{finding['calls'][1]}']")
    browser.click("#story a")
    assert selected_seq(browser) == finding["calls"][0]
    assert finding["message"] in browser.texts("#details .failure")[0]
