"""What the tests of `raceway explore` share."""

import json
from concurrent.futures import ThreadPoolExecutor

from support.raceway import raceway


class Explored:
    """One finished exploration. `findings` are those of its summary, by name."""

    def __init__(self, out, *arguments, command, statuses=(0, 1), **options):
        self.out, self.command, self.options = out, command, options
        done = raceway("explore", "--out", out, *arguments, "--", *command, **options)
        self.status, self.said = done.returncode, done.stderr
        assert self.status in statuses, self.said
        self.summary = json.loads((out / "summary.json").read_text())
        self.findings = {finding["name"]: finding for finding in self.summary["findings"]}
        self.search_runs = self.summary["runs"] - self.summary["confirming_runs"]

    def replay(self, name, times=1, command=None, cwd=None):
        """How many of that many runs of the finding's scenario fail."""
        scenario = self.out / self.findings[name]["scenario"]
        options = self.options | ({"cwd": cwd} if cwd else {})

        def fails(_):
            arguments = [scenario, "--scratch", "--", *(command or self.command)]
            done = raceway("run", *arguments, **options)
            assert done.returncode < 124, done.stderr
            return done.returncode != 0

        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(fails, range(times)))

    def check_nothing_found(self, least_faults):
        assert (self.status, self.findings) == (0, {}), self.said
        assert self.summary["complete"]
        assert self.summary["outcomes"]["tolerated"] >= least_faults, self.said
