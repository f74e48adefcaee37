"""The benchmarks' requests still work. Nothing here depends on how long they take."""

import urllib.parse

from bench.growth import run as growth
from bench.targets import ours, table, wrk
from bench.wire import must

SHRINK = 500


def test_every_operation_has_a_request():
    assert "`k8s.*`" in growth.measure(quick=True)


def test_each_target_has_a_load_that_succeeds():
    with (
        ours.raceway(SHRINK) as single,
        ours.pages(SHRINK) as pages,
        ours.kubernetes(SHRINK) as k8s,
    ):
        loads = single | pages | k8s
        for load in loads.values():
            load.prepare()
            must(
                urllib.parse.urlsplit(load.url).port,
                wrk.filled_in(load.request, wrk.FIRST, 2 * wrk.FIRST),
            )
    rates = {target.figure for target in table.TARGETS if target.unit == "/s"}
    # These need their peers, which only the benchmark installs.
    assert all("moto" in name or "constant" in name for name in rates - loads.keys())
