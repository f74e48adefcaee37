"""What --fast-forward saves. Where real time would be minutes, the client's time stands for it."""

import statistics

from bench.common import new_folder, progress
from support import waiting

WORKS = {
    "apply and destroy": waiting.apply_and_destroy,
    "Terraform's timeout": waiting.terraform_timeout,
    "Helm's timeout": waiting.helm_timeout,
    "boto3's timeout": waiting.waiter_timeout,
    "ticker": waiting.ticker,
    "controller manager": waiting.controller_manager,
}


def median_times(prepare, rounds, fast_forward=True):
    samples = []
    for _ in range(rounds):
        with new_folder() as folder:
            samples.append(waiting.perform(prepare(folder), fast_forward))
    return waiting.Times(*map(statistics.median, zip(*samples, strict=True)))


def measure(rounds):
    """Seconds by name: "NAME, real time" and "NAME, fast", and the same two with "CPU"."""
    figures = {}
    for name, prepare in WORKS.items():
        fast = median_times(prepare, rounds)
        progress(f"{name}: {fast.client:.0f} s of the client's time in {fast.wall:.2f} s")
        figures |= {f"{name}, real time": fast.client, f"{name}, fast": fast.wall}
        if prepare is waiting.apply_and_destroy:
            real = median_times(prepare, 1, fast_forward=False)
            figures[f"{name}, real time"] = real.wall
            figures |= {"CPU, real time": real.cpu, "CPU, fast": fast.cpu}
    return figures
