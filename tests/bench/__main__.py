"""The benchmarks' command line. See docs/reference/performance.md."""

import argparse
import importlib
import re

from support.raceway import ROOT

BENCHMARKS = ["targets", "growth"]
PAGE = ROOT / "docs" / "reference" / "performance.md"


def write(benchmark, text):
    """Replaces what stands between the benchmark's two marks on the page."""
    marked = re.compile(f"(<!-- {benchmark} -->\n).*(<!-- end of {benchmark} -->)", re.DOTALL)
    page, found = marked.subn(lambda marks: f"{marks[1]}{text}\n{marks[2]}", PAGE.read_text())
    assert found, f"{PAGE} has no marks for {benchmark}"
    PAGE.write_text(page)


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("benchmark", nargs="?", choices=BENCHMARKS, help="by default, both")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="only show that each part works")
    mode.add_argument("--write", action="store_true", help="put the tables into the docs")
    options = parser.parse_args()
    for benchmark in [options.benchmark] if options.benchmark else BENCHMARKS:
        text = importlib.import_module(f"bench.{benchmark}.run").measure(options.quick)
        print(f"\n{text}\n", flush=True)
        if options.write:
            write(benchmark, text)


main()
