"""Measures Raceway and its peers in one go."""

import contextlib
import math
import statistics
from typing import NamedTuple

from bench.common import progress
from bench.targets import envtest, fast_forward, guard, ours, peers, start, table, upstream, wrk


class Effort(NamedTuple):
    rounds: int
    seconds: int
    warm_up_seconds: dict
    starts: int
    shrink: int


FULL = Effort(5, 3, {"WireMock": 60}, 41, 1)
QUICK = Effort(1, 1, {}, 5, 100)


def median(rates):
    return math.nan if any(map(math.isnan, rates)) else statistics.median(rates)


def rates(effort, *servers):
    """Median rates by name. The loads take turns, so that a slow spell spreads over them."""
    with wrk.on_server_core(), contextlib.ExitStack() as stack:
        loads = {}
        for server in servers:
            loads |= stack.enter_context(server)
        runs = {name: [] for name in loads}
        for name in loads.keys() & effort.warm_up_seconds.keys():
            wrk.rate(loads[name], effort.warm_up_seconds[name])
        for _ in range(effort.rounds):
            for name, load in loads.items():
                runs[name].append(wrk.rate(load, effort.seconds))
    for name, each in runs.items():
        progress(f"{name}: {', '.join(f'{rate:,.0f}' for rate in each)} a second")
    return {name: median(each) for name, each in runs.items()}


def measure(quick):
    """A peer that works while idle has a stage to itself."""
    effort = QUICK if quick else FULL
    figures = start.measure(effort.starts) | guard.measure(effort.starts // 4)
    figures |= fast_forward.measure(min(effort.rounds, 3))
    figures |= envtest.measure(effort.starts) | upstream.time_check_broker(effort.rounds)
    figures |= rates(effort, peers.wiremock(), peers.nginx(), ours.raceway(effort.shrink))
    for stage in (
        ours.pages(effort.shrink),
        upstream.with_moto(),
        upstream.before_a_constant(),
        ours.kubernetes(effort.shrink),
    ):
        figures |= rates(effort, stage)
    # It cannot be emptied, and slows down as it fills.
    figures |= rates(effort._replace(rounds=min(effort.rounds, 3)), peers.apiserver())
    return table.render(figures)
