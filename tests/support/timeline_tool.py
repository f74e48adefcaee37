"""What scripts/timeline runs."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.aws import APPLY, prepare
from support.chromium import start_chromium
from support.crowd import crowd_page
from support.raceway import ROOT, raceway
from support.real import terraform

# Each ends when the next frame has been drawn.
GESTURES = {
    "filter": "search.value = turn % 2 ? '' : 'map-1'; search.dispatchEvent(new Event('input'))",
    "next call": "dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}))",
    "zoom": "dispatchEvent(new KeyboardEvent('keydown', {key: '-0'[turn % 2]}))",
    "scroll": "lanes.scrollTop = turn * 6400",
}


def picture(browser, folder):
    configuration = prepare(folder, ROOT / "clients" / "elb-tag-race" / "terraform", "3.28.0")
    arguments = ["elb-tag-race", "--report", folder, "--", terraform(), *APPLY]
    done = raceway("run", *arguments, cwd=configuration)
    assert "TargetGroupNotFound" in done.stderr, done.stderr
    browser.open((folder / "timeline.html").as_uri())
    smaller = subprocess.check_output(["pngquant", "--nofs", "-"], input=browser.screenshot())
    (ROOT / "docs" / "reference" / "timeline.png").write_bytes(smaller)


def busy_ms(browser):
    """Processor time of the page's own thread since the page was opened."""
    metrics = browser.send("Performance.getMetrics")["metrics"]
    return next(each["value"] for each in metrics if each["name"] == "ThreadTime") * 1000


def measure(browser, folder):
    browser.send("Performance.enable")
    for objects in (5000, 5):
        page = crowd_page(folder, calls=50_000, objects=objects)
        browser.open(page.as_uri())
        start = time.monotonic()
        browser.open(page.as_uri())
        print(f"50,000 calls on {objects} objects, {page.stat().st_size / 1e6:.1f} MB")
        print(f"  open: {busy_ms(browser):.0f} ms ({time.monotonic() - start:.1f} s in all)")
        for name, gesture in GESTURES.items():
            costs = []
            for turn in range(10):
                busy = busy_ms(browser)
                browser.evaluate(f"{{ const turn = {turn}; {gesture} }}")
                browser.settle()
                costs.append(busy_ms(browser) - busy)
            print(f"  {name}: {statistics.median(costs):.0f} ms, at worst {max(costs):.0f}")
    assert browser.problems == []


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, start_chromium() as browser:
        {"picture": picture, "measure": measure}[sys.argv[1]](browser, Path(folder))
