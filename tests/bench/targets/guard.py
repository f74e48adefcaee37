"""What the guard adds to a short `terraform apply`, in which the provider never sleeps."""

import statistics
import time

from bench.common import new_folder
from support.aws import APPLY, prepare_fixture
from support.raceway import raceway
from support.real import terraform

FORMS = {"guarded apply": [], "unguarded apply": ["--unguarded"]}


def seconds(folder, options):
    began = time.perf_counter()
    raceway("run", "--scratch", *options, "--", terraform(), *APPLY, cwd=folder, check=True)
    return time.perf_counter() - began


def measure(rounds):
    """Median seconds by name. The two forms take turns, after a run that warms the caches."""
    with new_folder() as root:
        folder = prepare_fixture(root, "tg", "6.46.0")
        seconds(folder, [])
        samples = [{name: seconds(folder, FORMS[name]) for name in FORMS} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in samples) for name in FORMS}
